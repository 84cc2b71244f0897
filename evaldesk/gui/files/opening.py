"""Getting data onto the desk: from a file, the clipboard, an example or an empty table."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.labels import label_key
from evaldesk.errors import Doubt, InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.desk.workers import LatestJob
from evaldesk.gui.dialogs.choosing_files import choose_file, choose_folder
from evaldesk.gui.dialogs.questions import ask_for_test_sheet
from evaldesk.gui.files import last_work
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.files.restoring import WorkspaceOpener
from evaldesk.gui.files.saving import Saver
from evaldesk.gui.widgets.banner import Banner
from evaldesk.load.source import Comparing, FileSource, MemorySource, ModelColumns, OtherFile, Reading, Source
from evaldesk.messages import tr
from evaldesk.workspace import edits
from evaldesk.workspace.edits import rivals
from evaldesk.workspace.edits.classes import names_in_file
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.examples import EXAMPLES
from evaldesk.workspace.saving import import_answers, workspace_file
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.typed_counts import DEFAULT_CLASSES, table_of

PASTED = "pasted"


class Opener(QObject):
    table_started = Signal()  # an empty table is on the desk, to be typed into
    awaited_changed = Signal()

    def __init__(self, window: QWidget, desk: Desk, banner: Banner, preferences: Preferences, saver: Saver) -> None:
        super().__init__(window)
        self._window = window
        self._desk = desk
        self._banner = banner
        self._preferences = preferences
        self._saver = saver
        self._job = LatestJob(desk.workers)  # shared, so that opening anything cancels whatever is being opened
        self._being_read: str | None = None
        self._being_asked_about: str | None = None
        desk.workers.progressed.connect(self._notice_end_of_reading)
        self.workspaces = WorkspaceOpener(desk, banner, preferences, saver, self._job, self._choose_file)

    @property
    def awaited(self) -> str | None:
        """The name of the file that is on its way to the desk."""
        return self._being_read or self._being_asked_about

    def _await_reading(self, name: str) -> None:
        self._being_read = name
        self.awaited_changed.emit()

    def _notice_end_of_reading(self) -> None:
        if self._being_read and not self._job.running:
            self._being_read = None
            self.awaited_changed.emit()

    def _await_answer(self, name: str | None) -> None:
        self._being_asked_about = name
        self.awaited_changed.emit()

    # Asking for a file

    def _choose_file(self, title: str) -> FileSource | None:
        return choose_file(self._window, title, self._preferences.folder)

    def _choose_second_file(self) -> FileSource | None:
        return self._choose_file(tr("Add a second file"))

    def browse(self) -> None:
        if source := self._choose_file(tr("Open")):
            self.open(source)

    def browse_folder(self) -> None:
        if folder := choose_folder(self._window, tr("Open a folder of Parquet parts"), self._preferences.folder):
            self.open(FileSource.at(folder))

    def browse_other_model(self) -> None:
        if source := self._choose_file(tr("Compare with another file")):
            self._add_models([OtherFile(source)])

    def _add_models(self, files: Sequence[OtherFile]) -> None:
        """A file whose columns are in doubt is asked about, and then all are tried again."""

        def answered(place: int, answer: Evaluation) -> None:
            self._add_models(
                [*files[:place], OtherFile(files[place].source, answer.loaded.reading), *files[place + 1 :]]
            )

        def failed(error: InputError) -> None:
            names = [None if file.reading.settled else file.source.name for file in files]
            if isinstance(error, Doubt) and error.option == "versus" and error.candidates[0] in names:
                place = names.index(error.candidates[0])
                self._ask_how_to_read(Workspace(files[place].source), partial(answered, place))
            else:
                self._desk.refused.emit(error)

        self._desk.apply(rivals.add_files, files, failed=failed)

    def browse_test_set(self) -> None:
        if source := self._choose_file(tr("Apply to a test set")):
            self._apply_test_set(source)

    def _apply_test_set(self, source: FileSource, sheet: str | None = None) -> None:
        def failed(error: InputError) -> None:
            if isinstance(error, Doubt) and error.option == "test_sheet":
                ask_for_test_sheet(self._window, error.candidates, partial(self._apply_test_set, source))
            else:
                self._desk.refused.emit(error)

        self._desk.apply(edits.change, test_set=source, test_sheet=sheet, what_if=False, failed=failed)

    # Opening

    def open(self, source: Source) -> None:
        if isinstance(source, FileSource) and workspace_file.is_workspace(source.path):
            self.workspaces.open(source.path)
        else:
            read = partial(import_answers.opened, source, self._preferences.answers, self._desk.store)
            self._job.run(read, self._file_was_read, partial(self._file_was_refused, source))
        self._await_reading(source.name)

    def offer_last_work(self) -> None:
        path = last_work.file_of(self._preferences)
        if path and self._banner.isHidden():  # work that a crash left behind comes first
            message = tr("Last time you were working on “{name}”.", name=path.name)
            self._banner.tell(message, "info", [(tr("Continue"), partial(self._continue, path))])

    def _continue(self, path: Path) -> None:
        if workspace_file.is_workspace(path):
            self.open(FileSource.at(path))
            return
        refused = partial(self._last_work_was_refused, path)
        self._job.run(partial(last_work.restored, self._preferences, self._desk.store), self._replace_data, refused)
        self._await_reading(path.name)

    def _last_work_was_refused(self, path: Path, error: InputError) -> None:
        """The file may have other columns by now."""
        self._banner.tell(error.message, "error", [(tr("Open it afresh"), partial(self.open, FileSource.at(path)))])

    def open_clipboard(self) -> None:
        self.open_dropped(QGuiApplication.clipboard().mimeData())

    def open_dropped(self, data: QMimeData) -> None:
        files = [FileSource.at(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        if len(files) > 1:
            self._open_several(files)
        elif files:
            self.open(files[0])
        elif data.text().strip():
            self.open(MemorySource(PASTED, data.text().encode()))
        else:
            self._banner.tell(tr("There is nothing to paste. Copy some cells from a spreadsheet first."), "error")

    def _open_several(self, files: Sequence[FileSource]) -> None:
        """They are several models, unless they are two of which one lacks the truth or the outputs."""
        first, others = files[0], tuple(map(OtherFile, files[1:]))
        join = partial(self._ask_how_to_read, Workspace(first, Reading(join=files[1])), self._replace_data)

        def with_others(evaluation: Evaluation) -> None:
            self._replace_data(evaluation, then=partial(self._add_models, others))

        def refused(error: InputError) -> None:
            if not isinstance(error, Doubt):
                self._banner.tell(error.message, "error", [(tr("Join them instead…"), join)] if len(files) == 2 else [])
            elif len(files) == 2 and error.option in ("join", "score", "versus"):
                join()
            else:
                self._ask_how_to_read(Workspace(first), with_others)

        workspace = Workspace(first, comparing=Comparing(others))
        self._job.run(partial(prepared, workspace, self._desk.store), self._replace_data, refused)
        self._await_reading(first.name)

    def example(self, name: str) -> None:
        self._job.run(partial(prepared, EXAMPLES[name], self._desk.store), self._replace_data, self._desk.refused.emit)

    def new_table(self) -> None:
        self._job.cancel()
        empty = Workspace(table_of([[0, 0], [0, 0]]))
        self._replace_data(prepared(empty, self._desk.store), then=self.table_started.emit)

    def table_from_rates(self) -> None:
        from evaldesk.gui.dialogs.rates import RatesDialog  # the window starts without it

        dialog = RatesDialog(self._window)
        dialog.answered.connect(self._use_cells)
        dialog.open()

    def _use_cells(self, cells: Cells) -> None:
        """A typed table takes them as an edit, and so keeps its classes' names and its history."""
        evaluation = self._desk.evaluation
        if edits.is_typed_table(evaluation) and evaluation.matrix.binary and not self._desk.lesson:
            self._desk.apply(edits.set_other_study, cells)
        else:
            self._job.cancel()
            self._replace_data(prepared(Workspace(Confusion.from_cells(DEFAULT_CLASSES, cells)), self._desk.store))

    def _file_was_read(self, evaluation: Evaluation) -> None:
        def tell_of_earlier_answer() -> None:
            if evaluation.workspace.reading.settled:
                message = tr("Read as you chose for an earlier file with these columns.")
                self._banner.tell(message, "info", [(tr("Import options…"), self.reconsider)])

        self._replace_data(evaluation, then=tell_of_earlier_answer)

    def _file_was_refused(self, source: Source, error: InputError) -> None:
        ask = partial(self._ask_how_to_read, Workspace(source), self._replace_data)
        is_missing = isinstance(source, FileSource) and source.stamp is None
        if isinstance(error, Doubt):
            ask()
        elif is_missing:
            self._banner.tell(error.message, "error")
        else:
            self._banner.tell(error.message, "error", [(tr("Import options…"), ask)])

    def _replace_data(self, evaluation: Evaluation, then: Callable[[], object] | None = None) -> None:
        def opened() -> None:
            source = evaluation.workspace.source  # holding `evaluation` until now has kept its rows in the store
            self._banner.dismiss_outdated()
            self._saver.begin(self._saver.document.followed_by_data())
            if isinstance(source, FileSource):
                self._preferences.note_recent(source.path)
            if then:
                then()

        following = edits.open_other(self._desk.own, evaluation.workspace)
        self._saver.before_replacing(following, partial(self._desk.open, following, opened))

    # The import dialog

    def reconsider(self) -> None:
        """Shows the import dialog for what is open. What does not depend on the answer stays as it is."""
        evaluation = self._desk.evaluation
        workspace = evaluation.workspace
        if isinstance(workspace.source, Source):
            positive = workspace.positive and names_in_file(evaluation, workspace.positive)[0]
            tried = Workspace(workspace.source, evaluation.loaded.reading, positive=positive)
            self._ask_how_to_read(tried, self._adopt_reading)

    def _adopt_reading(self, answer: Evaluation) -> None:
        in_file = answer.workspace.positive
        positive = in_file and self._desk.evaluation.loaded.new_names.get(label_key(in_file), in_file)
        self._desk.apply(edits.set_reading, answer.workspace.reading, positive)

    def choose_other_columns(self) -> None:
        """The import dialog, for another model in the same file."""

        def add(answer: Evaluation) -> None:
            self._desk.apply(rivals.toggle_model, answer.loaded.reading.model)

        evaluation = self._desk.evaluation
        tried = Workspace(evaluation.workspace.source, evaluation.loaded.reading.of_model(ModelColumns()))
        self._ask_how_to_read(tried, add, remember=False)

    def _ask_how_to_read(
        self, tried: Workspace, use_answer: Callable[[Evaluation], object], *, remember: bool = True
    ) -> None:
        from evaldesk.gui.dialogs.importing.dialog import ImportDialog  # the window starts without it

        def answered(answer: Evaluation) -> None:
            if remember:
                self._remember(answer)
            use_answer(answer)

        dialog = ImportDialog(self._window, self._desk, tried, self._choose_second_file)
        dialog.answered.connect(answered)
        dialog.finished.connect(lambda: self._await_answer(None))
        self._await_answer(getattr(tried.source, "name", None))
        dialog.open()

    def _remember(self, answer: Evaluation) -> None:
        """For the next file that has these columns."""
        if answer.has_rows and answer.workspace.reading.join is None:
            key = import_answers.key_of(answer.loaded.columns)
            self._preferences.note_answer(key, import_answers.answer_of(answer.workspace))
