"""The language of Qt's own dialogs."""

from PySide6.QtCore import QLibraryInfo, QObject, QTranslator
from PySide6.QtWidgets import QApplication

from evaldesk.messages import msg

# Qt's Japanese catalog lacks these words of its file dialog.
_MISSING = {"&Look in:": msg("&Look in:"), "Files of &type:": msg("Files of &type:"), "Folder": msg("Folder")}


class _MissingWords(QTranslator):
    def isEmpty(self) -> bool:
        return False

    def translate(self, context: str, text: str, /, disambiguation: str | None = None, n: int = -1) -> str | None:
        return str(_MISSING[text]) if text in _MISSING else None


class QtLanguage:
    def __init__(self, parent: QObject) -> None:
        self._catalog = QTranslator(parent)
        self._missing_words = _MissingWords(parent)

    def use(self, language: str) -> None:
        self.uninstall()
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if language != "en" and self._catalog.load(f"qtbase_{language}", folder):
            QApplication.installTranslator(self._missing_words)
            QApplication.installTranslator(self._catalog)

    def uninstall(self) -> None:
        QApplication.removeTranslator(self._missing_words)
        QApplication.removeTranslator(self._catalog)
