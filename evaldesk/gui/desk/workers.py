"""Slow work, off the UI thread, with progress and a way to cancel."""

import sys
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer, Signal

from evaldesk import progress
from evaldesk.errors import InputError
from evaldesk.messages import Message, msg
from evaldesk.workspace.pending import Pending

Work = Callable[[], Any]
Done = Callable[[Any], object]
Failed = Callable[[InputError], object]

# Seconds that a worker may keep the UI thread waiting for the interpreter, each time Qt lets go of it.
_SWITCH_INTERVAL = 0.0002

# For what the user has asked for. More threads than cores, as a cancelled read holds its thread for a while.
_request_threads = ThreadPoolExecutor(3, "evaldesk")
# For the stages that panes are waiting to draw.
_stage_threads = ThreadPoolExecutor(2, "evaldesk-panes")


class _FastSwitching:
    """Shortens the interpreter's switch interval while any window has work on a thread."""

    def __init__(self) -> None:
        self._users: set[int] = set()
        self._usual_interval = 0.0

    def begin(self, user: object) -> None:
        if not self._users:
            self._usual_interval = sys.getswitchinterval()
            sys.setswitchinterval(_SWITCH_INTERVAL)
        self._users.add(id(user))

    def end(self, user: object) -> None:
        if self._users == {id(user)}:
            sys.setswitchinterval(self._usual_interval)
        self._users.discard(id(user))


_fast_switching = _FastSwitching()


@dataclass(eq=False)
class Job:
    done: Done
    failed: Failed
    quiet: bool = False  # its progress is not shown
    writes: bool = False  # the window does not close before it ends
    future: Future[Any] = field(default_factory=Future)
    started: float = field(default_factory=time.monotonic)
    doing: Message = msg("Working…")  # noqa: RUF009
    fraction: float | None = None
    cancelled: bool = False

    def cancel(self) -> None:
        self.cancelled = True

    def run(self, work: Work) -> Any:
        with progress.watching(self._note_progress):
            self._note_progress(self.doing, None)
            return work()

    def _note_progress(self, doing: Message, fraction: float | None) -> None:
        if self.cancelled:
            raise progress.Cancelled
        self.doing = doing
        self.fraction = fraction


class Workers(QObject):
    """A window's jobs. A timer collects their results, so that no thread but the UI's ever touches Qt."""

    progressed = Signal()
    stage_ready = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.failures: dict[Hashable, Message] = {}  # stages that were refused or cancelled, until the next edit
        self._jobs: list[Job] = []
        self._stages: dict[Hashable, Job] = {}
        self._wanted: dict[int, set[Hashable]] = {}  # the stages' keys, by the id of the pane that waits for them
        self._after_writing: list[Callable[[], object]] = []
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._collect)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def writing(self) -> bool:
        return any(job.writes for job in self._jobs)

    def awaits(self, job: Job) -> bool:
        """Whether its result is still to come."""
        return job in self._jobs and not job.cancelled

    def after_writing(self, then: Callable[[], object]) -> None:
        """Calls `then` once every file is written. If one fails it is not called, so that the user sees the failure."""
        self._after_writing.append(then)

    @property
    def current(self) -> Job | None:
        """The job whose progress is shown. What the user asked for comes before a pane's stage."""
        shown = [job for job in self._jobs if not (job.cancelled or job.quiet)]
        requested = [job for job in shown if job not in self._stages.values()]
        return next(iter(requested or shown), None)

    def run(self, work: Work, done: Done, failed: Failed, *, quiet: bool = False) -> Job:
        return self._start(Job(done, failed, quiet=quiet), work)

    def write(self, work: Work, done: Done, failed: Failed) -> None:
        self._start(Job(done, failed, writes=True), work)

    def _start(self, job: Job, work: Work) -> Job:
        job.future = _request_threads.submit(job.run, work)
        return self._await(job)

    def _await(self, job: Job) -> Job:
        _fast_switching.begin(self)
        self._jobs.append(job)
        if not self._timer.isActive():
            self._timer.start()
        return job

    def want(self, pane: QObject, stages: Sequence[Pending]) -> None:
        """Starts the stages that a pane is waiting for, and stops those that no pane waits for any longer."""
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

        def submit() -> None:
            # The frame that asked for it is painted first, since the work would take the cores from under it.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
            job.future = _stage_threads.submit(job.run, pending.work)

        job = self._stages[pending.key] = self._await(Job(finish, finish))
        QTimer.singleShot(0, self, submit)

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
        self._go_idle()

    def _go_idle(self) -> None:
        self._timer.stop()
        _fast_switching.end(self)

    def _collect(self) -> None:
        finished = next((job for job in self._jobs if job.future.done()), None)
        if finished:
            self._finish(finished)
        self.progressed.emit()

    def _finish(self, job: Job) -> None:
        self._jobs.remove(job)
        if job.writes and (job.cancelled or job.future.exception()):
            self._after_writing.clear()
        try:
            self._deliver(job)
            while self._after_writing and not self.writing:
                then = self._after_writing.pop(0)
                then()
        finally:
            if not self._jobs:
                self._go_idle()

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


class LatestJob:
    """Runs one job at a time. Starting another cancels the one before, whose result is no longer wanted."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._job: Job | None = None

    def run(self, work: Work, done: Done, failed: Failed, *, quiet: bool = False) -> None:
        self.cancel()
        self._job = self._workers.run(work, done, failed, quiet=quiet)

    @property
    def running(self) -> bool:
        return self._job is not None and self._workers.awaits(self._job)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
