"""Every way of getting data onto the desk."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from evaldesk.errors import Doubt, InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.desk.workers import Job
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.files.saving import Saver
from evaldesk.gui.widgets.banner import Banner, Offer
from evaldesk.load.source import FileSource, MemorySource, Reading, Source
from evaldesk.messages import tr
from evaldesk.workspace import edits
from evaldesk.workspace.document import Document, typed_work
from evaldesk.workspace.edits.scenarios import counts_alone
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.examples import EXAMPLES
from evaldesk.workspace.saving import import_answers, workspace_file
from evaldesk.workspace.saving.workspace_file import Saved
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.typed_counts import table_of

PASTED = "pasted"


class Opener(QObject):
    def __init__(self, window: QWidget, desk: Desk, banner: Banner, preferences: Preferences, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._desk, self._banner, self._preferences, self._saver = (
            window,
            desk,
            banner,
            preferences,
            saver,
        )
        self._job: Job | None = None
        self._offered: list[FileSource] = []
        self._watch = QTimer(self, interval=1000)
        self._watch.timeout.connect(self._notice_changes)
        self._watch.start()

    def _ask_for_file(self, title: str, then: Callable[[FileSource], object]) -> None:
        from evaldesk.load.formats.catalog import suffixes  # with polars, which the window starts without

        patterns = " ".join(f"*.{suffix}" for suffix in (*suffixes(), "evaldesk"))
        kinds = f"{tr('Predictions, counts and workspaces')} ({patterns});;{tr('All files')} (*)"
        path, _ = QFileDialog.getOpenFileName(self._window, title, str(self._preferences.folder), kinds)
        if path:
            then(FileSource.at(path))

    def browse(self) -> None:
        self._ask_for_file(tr("Open"), self.open)

    def browse_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(
            self._window, tr("Open a folder of Parquet parts"), str(self._preferences.folder)
        ):
            self.open(FileSource.at(path))

    def browse_test_set(self) -> None:
        self._ask_for_file(tr("Apply to a test set"), self._apply_test_set)

    def _apply_test_set(self, source: FileSource, sheet: str | None = None) -> None:
        failed = partial(self._refuse_test_set, source)
        self._desk.apply(edits.change, test_set=source, test_sheet=sheet, what_if=False, failed=failed)

    def _refuse_test_set(self, source: FileSource, error: InputError) -> None:
        if not isinstance(error, Doubt) or error.option != "test_sheet":
            self._desk.refused.emit(error)
            return
        dialog = QInputDialog(self._window)
        dialog.setObjectName("test_sheet_dialog")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(tr("Apply to a test set"))
        dialog.setLabelText(tr("Which sheet holds the test set?"))
        dialog.setComboBoxItems(error.candidates)
        dialog.textValueSelected.connect(partial(self._apply_test_set, source))
        dialog.open()

    def browse_join(self) -> None:
        self._ask_for_file(tr("Add a second file"), self.reconsider)

    def open_dropped(self, data: QMimeData) -> None:
        """Of two files, the second is joined to the first."""
        files = [FileSource.at(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        if len(files) > 1:
            self.ask(Workspace(files[0], Reading(join=files[1])))
        elif files or data.text().strip():
            self.open(files[0] if files else MemorySource(PASTED, data.text().encode()))
        else:
            self._banner.tell(tr("There is nothing to paste. Copy some cells from a spreadsheet first."), "error")

    def _start(
        self, work: Callable[[], object], done: Callable[..., object], failed: Callable[[InputError], object]
    ) -> None:
        self._cancel()
        self._job = self._desk.workers.run(work, done, failed)

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def open(self, source: Source) -> None:
        if isinstance(source, FileSource) and workspace_file.is_workspace(source.path):
            self.open_workspace(source.path)
        else:
            work = partial(import_answers.opened, source, self._preferences.answers, self._desk.store)
            self._start(work, self._show_read, partial(self._refuse, Workspace(source)))

    def _show_read(self, ready: Evaluation) -> None:
        said = tr("Read as you chose for an earlier file with these columns.")
        tell = partial(self._banner.tell, said, "info", [(tr("Import options…"), self.reconsider)])
        self._show(ready, tell if ready.workspace.reading.settled else None)

    def _show(self, ready: Evaluation, then: Callable[[], object] | None = None) -> None:
        """`ready` is held until the desk has it, which keeps its rows in the store."""
        saver = self._saver

        def done() -> None:
            self._banner.dismiss_outdated()
            saver.begin(saver.document.followed_by_data())
            if isinstance(source := ready.workspace.source, FileSource):
                self._preferences.note_recent(source.path)
            if then:
                then()

        following = edits.open_other(self._desk.own, ready.workspace)
        saver.before_replacing(following, partial(self._desk.open, following, done))

    def _refuse(self, tried: Workspace, error: InputError) -> None:
        if isinstance(error, Doubt):
            self.ask(tried)
        else:
            exists = not isinstance(tried.source, FileSource) or tried.source.stamp is not None
            self._banner.tell(error.message, "error", [(tr("Import options…"), partial(self.ask, tried))] * exists)

    def ask(self, tried: Workspace, accepted: Callable[[Evaluation], object] | None = None) -> None:
        from evaldesk.gui.dialogs.import_options import ImportDialog

        def answered(ready: Evaluation) -> None:
            if ready.workspace.reading.join is None and ready.has_rows:
                self._preferences.note_answer(
                    import_answers.key_of(ready.loaded.columns), import_answers.answer_of(ready.workspace)
                )
            (accepted or self._show)(ready)

        dialog = ImportDialog(self._window, self._desk, tried, partial(self._ask_for_file, tr("Add a second file")))
        dialog.answered.connect(answered)
        dialog.open()

    def reconsider(self, join: FileSource | None = None) -> None:
        """The import dialog for what is open. What does not depend on the answer stays as it is."""
        evaluation = self._desk.evaluation
        if isinstance(evaluation.workspace.source, Source):
            reading = evaluation.loaded.reading if join is None else evaluation.loaded.reading.joined_to(join)
            tried = Workspace(evaluation.workspace.source, reading, positive=evaluation.workspace.positive)
            self.ask(
                tried,
                lambda ready: self._desk.apply(edits.set_reading, ready.workspace.reading, ready.workspace.positive),
            )

    def example(self, name: str) -> None:
        self._start(partial(prepared, EXAMPLES[name], self._desk.store), self._show, self._desk.refused.emit)

    def new_table(self, then: Callable[[], object] | None = None) -> None:
        self._cancel()
        self._show(prepared(Workspace(table_of([[0, 0], [0, 0]])), self._desk.store), then)

    def open_workspace(self, path: Path, recovered: bool = False) -> None:
        self._restore(partial(workspace_file.read, path, self._desk.store), recovered)

    def _restore(self, read: Callable[[], Saved], recovered: bool) -> None:
        """Its data is read before anything is asked, so that no one discards work for what then does not open."""

        def prepare() -> tuple[Saved, Evaluation]:
            saved = read()
            shown = counts_alone(saved.workspace, saved.counts) if saved.troubles else saved.workspace
            return saved, prepared(shown, self._desk.store)

        self._start(prepare, lambda found: self._show_saved(recovered, *found), self._desk.refused.emit)

    def _show_saved(self, recovered: bool, saved: Saved, ready: Evaluation) -> None:
        path, old_file = saved.file.path, self._saver.document.file

        def go_on() -> None:
            new_file = self._saver.document.file
            if new_file and new_file is not old_file and new_file.path == path:  # the question was answered with Save
                self.open_workspace(path)
            else:
                self._desk.open(ready.workspace, done)

        def done() -> None:
            self._banner.dismiss_outdated()
            if not recovered:
                self._preferences.note_recent(path)
            if saved.troubles:
                # Saving the bare counts over the workspace would cut it off from its file for good.
                self._saver.begin(Document(safe=typed_work(ready.workspace)))
                self._offer_to_find(saved, recovered)
            else:
                self._saver.begin(Document(recovered_from=path) if recovered else Document(saved.file))

        self._saver.before_replacing(ready.workspace, go_on)

    def _offer_to_find(self, saved: Saved, recovered: bool) -> None:
        """Without its file, a workspace still shows the counts and scenarios that it had."""
        trouble = saved.troubles[0]

        def use(found: FileSource) -> None:
            self._restore(partial(saved.with_file, trouble.source, found, self._desk.store), recovered)

        def find() -> None:
            self._offer_to_find(saved, recovered)  # so that the offer still stands if the dialog is cancelled
            self._ask_for_file(tr("Find the file"), use)

        offers: list[Offer] = [(tr("Find the file…"), find)]
        if not trouble.missing:
            offers.append((tr("Use it as it is now"), lambda: use(FileSource.at(trouble.source.path))))
        said = tr("{trouble} These are the counts that were saved.", trouble=trouble.message)
        self._banner.tell(said, "warning", offers)

    def reload(self) -> None:
        self._desk.apply(edits.reload)

    def _notice_changes(self) -> None:
        for source in self._desk.evaluation.workspace.files:
            if (fresh := FileSource.at(source.path)) != source and fresh.stamp:
                if fresh not in self._offered:
                    self._offered = [*self._offered[-2:], fresh]
                    self._banner.tell(
                        tr("“{name}” has changed on disk.", name=source.name), "warning", [(tr("Reload"), self.reload)]
                    )
                return
