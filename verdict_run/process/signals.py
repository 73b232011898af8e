"""Take over the process's signals for a while, and put back what the caller had set."""

from __future__ import annotations

import os
import sys
import time

from verdict_run.process.descriptors import read_available, wait_until_ready

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as signal
    from collections.abc import Iterable
    from typing import NoReturn
else:
    import _signal as signal  # the same functions, without 4 to 9 ms for importing enum

TERMINATING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
FORWARDED = (
    *TERMINATING,
    signal.SIGABRT,
    signal.SIGUSR1,
    signal.SIGUSR2,
    signal.SIGWINCH,
    signal.SIGTSTP,
    signal.SIGCONT,
)
_ALIASES = ("SIGIOT", "SIGCLD", "SIGPOLL")
_LONGEST_WRITE_S = 0.05  # how late a stalled reader can make a signal or a time-out


class Inbox:
    """Collects signals in `received` until it is closed. Each one makes `wakeup_fd` readable."""

    def __init__(self, numbers: Iterable[int]) -> None:
        self.received: list[int] = []
        self.interrupted_by: int | None = None
        self.wakeup_fd, self._wakeup_writer = os.pipe()
        os.set_blocking(self.wakeup_fd, False)
        os.set_blocking(self._wakeup_writer, False)
        # Signals stay blocked until `open`, so that no process forked before then runs a handler.
        self._callers_mask = block_all_signals()
        signal.set_wakeup_fd(self._wakeup_writer, warn_on_full_buffer=False)
        self._was_ignored = {n: signal.signal(n, self._receive) == signal.SIG_IGN for n in numbers}

    def open(self) -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, self._callers_mask - self._was_ignored.keys())

    def clear_wakeup(self) -> None:
        read_available(self.wakeup_fd, 4096)

    def close(self) -> None:
        """Restore the caller's state. From here on Ctrl-C ends the process, with no traceback."""
        block_all_signals()
        for number, ignored in self._was_ignored.items():
            signal.signal(number, signal.SIG_IGN if ignored else signal.SIG_DFL)
        signal.set_wakeup_fd(-1)
        os.close(self.wakeup_fd)
        os.close(self._wakeup_writer)
        signal.pthread_sigmask(signal.SIG_SETMASK, self._callers_mask)

    def _receive(self, number: int, _frame: object) -> None:
        if number == signal.SIGALRM:
            _WriteTimer.expire()
            return
        if number not in self.received:
            self.received.append(number)
        if number in TERMINATING and not (
            self._was_ignored[number] or number in self._callers_mask
        ):
            self.interrupted_by = number


class _WriteTimer(Exception):
    """Raised into a write that has blocked for too long."""

    running = False

    @classmethod
    def expire(cls) -> None:
        if cls.running:
            cls.running = False
            raise cls


def write_briefly(fd: int, data: memoryview) -> int:
    """Write what `fd` takes within a moment, and return the count. An Inbox must hold SIGALRM.

    O_NONBLOCK is no option, because it would also apply to every process that shares the file.
    """
    counts: list[int] = []
    try:
        try:
            _WriteTimer.running = True
            signal.setitimer(signal.ITIMER_REAL, _LONGEST_WRITE_S, _LONGEST_WRITE_S)
            # A handler can raise between a call and an assignment. This stores the count from C.
            counts.extend(map(os.write, [fd], [data]))
        finally:
            _WriteTimer.running = False
    except (_WriteTimer, BlockingIOError):
        pass
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return sum(counts)


def block_all_signals() -> set[int]:
    """Return the signals that were blocked before."""
    return set(signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()))


def send_signal(pid: int, number: int) -> None:
    try:
        os.kill(pid, number)
    except (ProcessLookupError, PermissionError):
        pass  # it has gone, or it has become another user's, as under sudo


def stop_by_signal(number: int) -> None:
    """Stop this process in the way that a shell reports as `number`; return when continued."""
    if number == signal.SIGSTOP:
        os.kill(os.getpid(), number)
        return
    handler = signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
    signal.signal(number, handler)


def die_by_signal(number: int) -> NoReturn:
    """Shells and make stop a loop only for a real death by signal, not for a status of 128 + N."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # vrun's core would overwrite the child's
    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except (OSError, ValueError):
            pass
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    os.kill(os.getpid(), number)
    os._exit(128 + number)  # process 1 of a container cannot signal itself


def signal_name(number: int) -> str:
    for name, value in vars(signal).items():
        if value == number and name.startswith("SIG") and "_" not in name and name not in _ALIASES:
            return name
    return f"SIG{number}"


def pause(seconds: float) -> int | None:
    """Sleep, but return at once with the number of a terminating signal."""
    wake_at = time.monotonic() + seconds
    inbox = Inbox(TERMINATING)
    inbox.open()
    while inbox.interrupted_by is None and (left_s := wake_at - time.monotonic()) > 0:
        wait_until_ready([inbox.wakeup_fd], [], left_s)
        inbox.clear_wakeup()
    inbox.close()
    return inbox.interrupted_by
