"""Opening a saved workspace, or the copy that a crash left behind."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.desk.workers import LatestJob
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.files.recovery import abandoned
from evaldesk.gui.files.saving import Saver
from evaldesk.gui.widgets.banner import Banner, Offer
from evaldesk.load.source import FileSource
from evaldesk.messages import tr
from evaldesk.workspace.document import Document, typed_work
from evaldesk.workspace.edits.scenarios import counts_alone
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.saving import workspace_file
from evaldesk.workspace.saving.workspace_file import Saved


@dataclass(frozen=True)
class _Restored:
    saved: Saved
    evaluation: Evaluation  # of the saved counts alone, if a file is missing or has changed
    recovered: bool  # after a crash


class WorkspaceOpener:
    def __init__(
        self,
        desk: Desk,
        banner: Banner,
        preferences: Preferences,
        saver: Saver,
        job: LatestJob,
        choose_file: Callable[[str], FileSource | None],
    ) -> None:
        self._desk = desk
        self._banner = banner
        self._preferences = preferences
        self._saver = saver
        self._job = job
        self._choose_file = choose_file

    def open(self, path: Path, *, recovered: bool = False) -> None:
        self._restore(partial(workspace_file.read, path, self._desk.store), recovered=recovered)

    def offer_recovery(self) -> None:
        """Offers the newest unsaved work that a crash left behind, if there is any."""
        path = next(abandoned(), None)
        if path is None:
            return
        offers: list[Offer] = [
            (tr("Recover it"), partial(self.open, path, recovered=True)),
            (tr("Discard it"), partial(path.unlink, missing_ok=True)),
        ]
        message = tr("evaldesk did not close properly, and some unsaved work was kept.")
        self._banner.tell(message, "warning", offers, lasting=True)

    def _restore(self, read: Callable[[], Saved], *, recovered: bool) -> None:
        """The data is read before anything is asked, so that no one discards work for what then does not open."""

        def prepare() -> _Restored:
            saved = read()
            workspace = counts_alone(saved.workspace, saved.counts) if saved.troubles else saved.workspace
            return _Restored(saved, prepared(workspace, self._desk.store), recovered)

        self._job.run(prepare, self._replace_work, self._desk.refused.emit)

    def _replace_work(self, restored: _Restored) -> None:
        path = restored.saved.file.path
        workspace = restored.evaluation.workspace
        file_before_asking = self._saver.document.file

        def proceed() -> None:
            file = self._saver.document.file
            just_saved = file is not None and file is not file_before_asking
            if just_saved and self._saver.path == path:  # what was read is out of date
                self.open(path)
            else:
                self._desk.open(workspace, partial(self._begin_document, restored))

        self._saver.before_replacing(workspace, proceed)

    def _begin_document(self, restored: _Restored) -> None:
        saved = restored.saved
        self._banner.dismiss_outdated()
        if not restored.recovered:
            self._preferences.note_recent(saved.file.path)
        if saved.troubles:
            # Saving the bare counts over the workspace would cut it off from its file for good.
            self._saver.begin(Document(safe=typed_work(restored.evaluation.workspace)))
            self._offer_to_find(saved, recovered=restored.recovered)
        elif restored.recovered:
            self._saver.begin(Document(recovered_from=saved.file.path))
        else:
            self._saver.begin(Document(saved.file))

    def _offer_to_find(self, saved: Saved, *, recovered: bool) -> None:
        """Without its file, a workspace still shows the counts and scenarios that it had."""
        trouble = saved.troubles[0]

        def use(found: FileSource) -> None:
            self._restore(partial(saved.with_file, trouble.source, found, self._desk.store), recovered=recovered)

        def find() -> None:
            self._offer_to_find(saved, recovered=recovered)  # so that it still stands if the dialog is cancelled
            if found := self._choose_file(tr("Find the file")):
                use(found)

        offers: list[Offer] = [(tr("Find the file…"), find)]
        if not trouble.missing:
            offers.append((tr("Use it as it is now"), lambda: use(FileSource.at(trouble.source.path))))
        message = tr("{trouble} These are the counts that were saved.", trouble=trouble.message)
        self._banner.tell(message, "warning", offers)
