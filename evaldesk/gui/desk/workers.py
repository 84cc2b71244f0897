"""Slow work, off the UI thread, with progress and a way to cancel."""

import sys
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from evaldesk import progress
from evaldesk.errors import InputError
from evaldesk.messages import Message, msg
from evaldesk.workspace.pending import Pending

_TURN = 0.0002  # seconds that a worker may keep the UI thread waiting for the interpreter, each time Qt lets go of it

_urgent = ThreadPoolExecutor(3, "evaldesk")  # more than the cores, as a cancelled read holds its thread for a while
_patient = ThreadPoolExecutor(2, "evaldesk-panes")


class _Sharing:
    """The interpreter's switch interval while any window has work on a thread."""

    def __init__(self) -> None:
        self._users: set[int] = set()
        self._usual = 0.0

    def begin(self, user: object) -> None:
        if not self._users:
            self._usual = sys.getswitchinterval()
            sys.setswitchinterval(_TURN)
        self._users.add(id(user))

    def end(self, user: object) -> None:
        if self._users == {id(user)}:
            sys.setswitchinterval(self._usual)
        self._users.discard(id(user))


_sharing = _Sharing()


@dataclass(eq=False)
class Job:
    done: Callable[[Any], object]
    failed: Callable[[InputError], object]
    quiet: bool = False
    writes: bool = False
    future: Future[Any] = field(default_factory=Future)
    started: float = field(default_factory=time.monotonic)
    doing: Message = msg("Working…")  # noqa: RUF009
    fraction: float | None = None
    cancelled: bool = False

    def cancel(self) -> None:
        self.cancelled = True

    def run(self, work: Callable[[], Any]) -> Any:
        with progress.watching(self._note):
            self._note(self.doing, None)
            return work()

    def _note(self, doing: Message, fraction: float | None) -> None:
        if self.cancelled:
            raise progress.Cancelled
        self.doing, self.fraction = doing, fraction


class Workers(QObject):
    """Results are collected by a timer, so that no thread but the UI's ever touches Qt."""

    progressed = Signal()
    stage_ready = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.failures: dict[Hashable, Message] = {}  # stages that were refused or cancelled, until the next edit
        self._jobs: list[Job] = []
        self._stages: dict[Hashable, Job] = {}
        self._wanted: dict[int, set[Hashable]] = {}
        self._after_writing: list[Callable[[], object]] = []
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._collect)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def writing(self) -> bool:
        return any(job.writes for job in self._jobs)

    def after_writing(self, then: Callable[[], object]) -> None:
        """Once every file that is being written is there. If one fails, the user should see that instead."""
        self._after_writing.append(then)

    @property
    def current(self) -> Job | None:
        """The one to tell the user of."""
        live = [job for job in self._jobs if not (job.cancelled or job.quiet)]
        return min(live, key=lambda job: job in self._stages.values(), default=None)

    def run(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[InputError], object],
        quiet: bool = False,
    ) -> Job:
        """The progress of `quiet` work is not shown."""
        return self._start(_urgent, Job(done, failed, quiet), work)

    def write(
        self, work: Callable[[], Any], done: Callable[[Any], object], failed: Callable[[InputError], object]
    ) -> None:
        self._start(_urgent, Job(done, failed, writes=True), work)

    def _start(self, threads: ThreadPoolExecutor, job: Job, work: Callable[[], Any]) -> Job:
        _sharing.begin(self)
        job.future = threads.submit(job.run, work)
        self._jobs.append(job)
        if not self._timer.isActive():
            self._timer.start()
        return job

    def want(self, pane: QObject, stages: Sequence[Pending]) -> None:
        """What a pane is waiting for now. Work that no pane waits for any longer is stopped."""
        before = self._wanted.pop(id(pane), set())
        if stages:
            self._wanted[id(pane)] = {pending.key for pending in stages}
        for key in before.difference(*self._wanted.values()):
            if job := self._stages.pop(key, None):
                job.cancel()
        for pending in stages:
            if pending.key not in self._stages and pending.key not in self.failures:
                self._start_stage(pending)

    def _start_stage(self, pending: Pending) -> None:
        def finish(result: object) -> None:
            del self._stages[pending.key]
            if isinstance(result, InputError):
                self.failures[pending.key] = result.message
            self.stage_ready.emit()

        self._stages[pending.key] = self._start(_patient, Job(finish, finish), pending.work)

    def cancel_all(self) -> None:
        for job in self._jobs:
            if not job.quiet:  # the user was not told of it, and so did not mean it
                job.cancel()
        self.failures.update(dict.fromkeys(self._stages, msg("Cancelled. Any change to the desk starts it again.")))
        self._stages.clear()
        self.stage_ready.emit()
        self.progressed.emit()

    def shut_down(self) -> None:
        for job in self._jobs:
            job.cancel()
        self._jobs.clear()
        self._stages.clear()
        self._timer.stop()
        _sharing.end(self)

    def _collect(self) -> None:
        job = next((job for job in self._jobs if job.future.done()), None)
        if job:
            self._jobs.remove(job)
            if job.writes and (job.cancelled or job.future.exception()):
                self._after_writing.clear()
            try:
                self._deliver(job)
                while self._after_writing and not self.writing:
                    self._after_writing.pop(0)()
            finally:
                if not self._jobs:
                    self._timer.stop()
                    _sharing.end(self)
        self.progressed.emit()

    def _deliver(self, job: Job) -> None:
        if job.cancelled:
            return
        error = job.future.exception()
        if error is None:
            job.done(job.future.result())
        elif isinstance(error, InputError):
            job.failed(error)
        elif isinstance(error, MemoryError):
            job.failed(InputError(msg("There is not enough memory for this.")))
        else:
            job.failed(InputError(msg("An unexpected error stopped this.")))
            raise error
