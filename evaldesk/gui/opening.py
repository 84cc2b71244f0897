"""Every way of getting data onto the desk."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject, QTimer
from PySide6.QtWidgets import QFileDialog, QWidget

from evaldesk.errors import Doubt, InputError
from evaldesk.gui.desk import Desk
from evaldesk.gui.keeping import Keeper
from evaldesk.gui.preferences import Preferences
from evaldesk.gui.strips import Banner, Offer
from evaldesk.gui.workers import Job
from evaldesk.load.source import FileSource, MemorySource, Reading, Source
from evaldesk.messages import tr
from evaldesk.workspace import answers, edits, saving
from evaldesk.workspace.count_edits import table_of
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.examples import EXAMPLES
from evaldesk.workspace.saving import Saved
from evaldesk.workspace.scenarios import counts_alone
from evaldesk.workspace.state import Workspace

PASTED = "pasted"
_PATTERNS = "csv tsv txt dat gz parquet arrow feather ipc xlsx xlsm xlsb xls ods json jsonl ndjson npy npz evaldesk"


class Opener(QObject):
    def __init__(self, window: QWidget, desk: Desk, banner: Banner, preferences: Preferences, keeper: Keeper) -> None:
        super().__init__(window)
        self._window, self._desk, self._banner, self._preferences, self._keeper = (
            window,
            desk,
            banner,
            preferences,
            keeper,
        )
        self._job: Job | None = None
        self._offered: list[FileSource] = []
        self._watch = QTimer(self, interval=1000)
        self._watch.timeout.connect(self._notice_changes)
        self._watch.start()

    def _ask_for_file(self, title: str, then: Callable[[FileSource], object]) -> None:
        patterns = " ".join(f"*.{suffix}" for suffix in _PATTERNS.split())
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
        self._ask_for_file(
            tr("Apply to a test set"), lambda source: self._desk.apply(edits.change, test_set=source, what_if=False)
        )

    def browse_join(self) -> None:
        self._ask_for_file(tr("Add a second file"), lambda source: self.reconsider(join=source, on=None))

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
        if isinstance(source, FileSource) and saving.is_workspace(source.path):
            self.open_workspace(source.path)
        else:
            work = partial(answers.opened, source, self._preferences.answers)
            self._start(work, self._show_read, partial(self._refuse, Workspace(source)))

    def _show_read(self, ready: Evaluation) -> None:
        said = tr("Read as you chose for an earlier file with these columns.")
        tell = partial(self._banner.tell, said, "info", [(tr("Import options…"), self.reconsider)])
        self._show(ready, tell if ready.workspace.reading.settled else None)

    def _show(self, ready: Evaluation, then: Callable[[], object] | None = None) -> None:
        """`ready` is held until the desk has it, which keeps its rows in the store."""

        def done() -> None:
            self._banner.dismiss_outdated()
            self._keeper.start_afresh()
            if isinstance(source := ready.workspace.source, FileSource):
                self._preferences.note_recent(source.path)
            if then:
                then()

        self._desk.open(partial(edits.open_other, other=ready.workspace), done=done)

    def _refuse(self, tried: Workspace, error: InputError) -> None:
        if isinstance(error, Doubt):
            self.ask(tried)
        else:
            exists = not isinstance(tried.source, FileSource) or tried.source.stamp is not None
            self._banner.tell(error.message, "error", [(tr("Import options…"), partial(self.ask, tried))] * exists)

    def ask(self, tried: Workspace, accepted: Callable[[Evaluation], object] | None = None) -> None:
        from evaldesk.gui.import_dialog import ImportDialog

        def answered(ready: Evaluation) -> None:
            if ready.workspace.reading.join is None and ready.predictions is not None:
                self._preferences.note_answer(answers.key_of(ready.loaded.columns), answers.answer_of(ready.workspace))
            (accepted or self._show)(ready)

        dialog = ImportDialog(
            self._window, self._desk.workers, tried, partial(self._ask_for_file, tr("Add a second file"))
        )
        dialog.answered.connect(answered)
        dialog.open()

    def reconsider(self, **changes: Any) -> None:
        """The import dialog for what is open. What does not depend on the answer stays as it is."""
        now = self._desk.now
        if isinstance(now.workspace.source, Source):
            tried = Workspace(
                now.workspace.source, replace(now.loaded.reading, **changes), positive=now.workspace.positive
            )
            self.ask(
                tried,
                lambda ready: self._desk.apply(edits.set_reading, ready.workspace.reading, ready.workspace.positive),
            )

    def example(self, name: str) -> None:
        self._replace_with(EXAMPLES[name])

    def new_table(self) -> None:
        self._replace_with(Workspace(table_of([[0, 0], [0, 0]])))

    def _replace_with(self, workspace: Workspace) -> None:
        self._cancel()
        self._show(Evaluation(workspace))

    def open_workspace(self, path: Path, recovered: bool = False) -> None:
        self._start(
            partial(saving.read, path), partial(self._restore, None if recovered else path), self._desk.refused.emit
        )

    def _restore(self, path: Path | None, saved: Saved, as_saved: bool = True) -> None:
        """Without its file, a workspace still shows the counts and scenarios that it had."""
        trouble = saved.troubles[0] if saved.troubles else None

        def done() -> None:
            self._banner.dismiss_outdated()
            # Saving the bare counts over the workspace would cut it off from its file for good.
            self._keeper.adopt(None if trouble else path, unsaved=path is None or not as_saved)
            if path:
                self._preferences.note_recent(path)
            if trouble:
                use = partial(self._relocate, path, saved, trouble.source)
                offers: list[Offer] = [(tr("Find the file…"), partial(self._find, path, saved, use))]
                if not trouble.missing:
                    offers.append((tr("Use it as it is now"), lambda: use(FileSource.at(trouble.source.path))))
                self._banner.tell(
                    tr("{trouble} These are the counts that were saved.", trouble=trouble.message), "warning", offers
                )

        self._desk.open(
            lambda _: counts_alone(saved.workspace, saved.counts) if trouble else saved.workspace, done=done
        )

    def _find(self, path: Path | None, saved: Saved, use: Callable[[FileSource], object]) -> None:
        self._restore(path, saved)  # so that the offer still stands if the dialog is cancelled
        self._ask_for_file(tr("Find the file"), use)

    def _relocate(self, path: Path | None, saved: Saved, old: FileSource, new: FileSource) -> None:
        self._restore(path, saved.with_file(old, new), as_saved=False)

    def reload(self) -> None:
        self._desk.apply(edits.reload)

    def _notice_changes(self) -> None:
        workspace = self._desk.now.workspace
        for source in (workspace.source, workspace.reading.join, workspace.test_set):
            if isinstance(source, FileSource) and (fresh := FileSource.at(source.path)) != source and fresh.stamp:
                if fresh not in self._offered:
                    self._offered = [*self._offered[-2:], fresh]
                    self._banner.tell(
                        tr("“{name}” has changed on disk.", name=source.name), "warning", [(tr("Reload"), self.reload)]
                    )
                return
