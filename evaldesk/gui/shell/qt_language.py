"""The language of Qt's own dialogs."""

from PySide6.QtCore import QLibraryInfo, QObject, QTranslator
from PySide6.QtWidgets import QApplication

from evaldesk.messages import msg

# Qt's Japanese catalog lacks these words of its file dialog.
_MISSING = {"&Look in:": msg("&Look in:"), "Files of &type:": msg("Files of &type:"), "Folder": msg("Folder")}


class _Gaps(QTranslator):
    def isEmpty(self) -> bool:
        return False

    def translate(self, context: str, text: str, /, disambiguation: str | None = None, n: int = -1) -> str | None:
        return str(_MISSING[text]) if text in _MISSING else None


class QtLanguage:
    def __init__(self, parent: QObject) -> None:
        self._catalog, self._gaps = QTranslator(parent), _Gaps(parent)

    def speak(self, language: str) -> None:
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        for translator in (self._gaps, self._catalog):
            QApplication.removeTranslator(translator)
        if language != "en" and self._catalog.load(f"qtbase_{language}", folder):
            for translator in (self._gaps, self._catalog):
                QApplication.installTranslator(translator)
