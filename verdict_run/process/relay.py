"""Carry the child's output to where it would have gone, one channel for each destination."""

from __future__ import annotations

import errno
import fcntl
import os
import stat

from verdict_run.process.descriptors import let_go, read_available, was_closed
from verdict_run.process.signals import write_briefly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from verdict_run.process.terminal import Terminal

    OnOutput = Callable[[int, bytes], None]

_USUAL_PIPE_BYTES = 64 * 1024
_BUSY_PIPE_BYTES = 1024 * 1024  # the most that Linux allows by default
_STREAM_NAMES = {1: "stdout", 2: "stderr"}


class Channel:
    """A pipe or pty from the child. It is read only when all that was read has been written."""

    def __init__(self, stream: int, *, relayed: bool, lets_go: bool) -> None:
        self.stream = stream
        self.destination = stream if relayed else None
        self.reader_left = False
        self.write_error: str | None = None
        self.terminal: Terminal | None = None
        if relayed and os.isatty(stream):
            from verdict_run.process.terminal import imitate_terminal

            self.terminal = imitate_terminal(stream)
        source, self.childs_end = self.terminal.ends if self.terminal else os.pipe()
        os.set_blocking(source, False)
        self.source: int | None = source
        self.unwritten = memoryview(b"")
        self.lets_go = lets_go
        self._read_bytes = _USUAL_PIPE_BYTES
        self._leads_to_pipe = relayed and _is_write_end_of_pipe(stream)

    def watch(self, readers: list[int], writers: list[int]) -> None:
        """Add the descriptors that `advance` is waiting for."""
        if self.unwritten:
            writers.append(self.stream)
        elif self.source is not None:
            readers.append(self.source)
            if self._leads_to_pipe:
                readers.append(self.stream)  # a write end turns "readable" when its reader leaves

    def advance(self, ready: list[int], on_output: OnOutput) -> bool:
        """Do what the `ready` descriptors allow, and return whether any output came."""
        data = None
        if self.unwritten:
            if self.stream in ready:
                self._write()
        elif self.stream in ready:
            self.reader_left = True
        elif self.source in ready and (data := self._read()):
            self._hand_on(data)
            on_output(self.stream, data)
        if self.source is not None and (self.reader_left or self.write_error):
            # The child learns of it as it would have: its next write fails.
            self.destination = None
            self.drain(on_output)
            self.close()
        if self.lets_go and self.source is None and not self.unwritten:
            self.lets_go = False
            let_go(self.stream)
        return bool(data)

    def drain(self, on_output: OnOutput) -> None:
        """Take all that has been written so far, but do not keep up with a writer that goes on."""
        chunks = []
        left_bytes = _BUSY_PIPE_BYTES
        while left_bytes >= 0 and (chunk := self._read()):
            chunks.append(chunk)
            left_bytes -= len(chunk)
        if chunks:
            self._hand_on(b"".join([self.unwritten, *chunks]))
        for chunk in chunks:
            on_output(self.stream, chunk)

    def close(self) -> None:
        if self.terminal:
            self.terminal.close()
            self.terminal = None
        if self.source is not None:
            os.close(self.source)
            self.source = None

    def _read(self) -> bytes | None:
        if self.source is None:
            return None
        data = read_available(self.source, self._read_bytes)
        if self.terminal:
            self.terminal.copy_modes()  # before a prompt shows and the user answers it
        if data == b"":
            self.close()
        elif data and len(data) == self._read_bytes == _USUAL_PIPE_BYTES:
            # Only now, because large pipes count against a limit for all of the user's processes.
            _enlarge_pipe(self.source)
            self._read_bytes = _BUSY_PIPE_BYTES
        return data

    def _hand_on(self, data: bytes) -> None:
        if self.destination is not None:
            self.unwritten = memoryview(data)
            self._write()

    def _write(self) -> None:
        try:
            self.unwritten = self.unwritten[write_briefly(self.stream, self.unwritten) :]
        except OSError as error:
            self.unwritten = memoryview(b"")
            self.destination = None
            hung_up = error.errno == errno.EIO and stat.S_ISCHR(os.fstat(self.stream).st_mode)
            if hung_up or isinstance(error, ConnectionError):
                self.reader_left = True
            else:
                self.write_error = f"cannot write to {_STREAM_NAMES[self.stream]}: {error.strerror}"


def streams_share_a_file() -> bool:
    return not (was_closed(1) or was_closed(2)) and os.path.sameopenfile(1, 2)


def _is_write_end_of_pipe(fd: int) -> bool:
    is_write_only = fcntl.fcntl(fd, fcntl.F_GETFL) & os.O_ACCMODE == os.O_WRONLY
    return is_write_only and stat.S_ISFIFO(os.fstat(fd).st_mode)


def _enlarge_pipe(fd: int) -> None:
    """Let a fast child go on writing while vrun is busy with something else."""
    if hasattr(fcntl, "F_SETPIPE_SZ"):
        try:
            fcntl.fcntl(fd, fcntl.F_SETPIPE_SZ, _BUSY_PIPE_BYTES)
        except OSError:
            pass  # over the user's limit
