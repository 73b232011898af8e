"""A pty that stands in for the real terminal as the child's stdout and stderr.

The real one stays the child's stdin and controlling terminal, so typing, Ctrl-C and job control
need no help. What is left is the window size, modes set through the pty, and pagers that read it.
"""

from __future__ import annotations

import fcntl
import os
import termios
import time

from verdict_run.process.descriptors import read_available, wait_until_ready
from verdict_run.process.signals import signal

_OUTPUT_FLAGS, _LOCAL_FLAGS, _CONTROL_CHARACTERS = 1, 3, 6  # places in tcgetattr()'s list
_UNCLAIMED_KEY_S = 0.3  # a program that reads the real terminal takes a key sooner than this
_OWN_HANDLE = os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY


def imitate_terminal(real: int) -> Terminal | None:
    try:
        return Terminal(real)
    except (OSError, termios.error):
        return None  # no pty to be had, as in a bare chroot


class Terminal:
    def __init__(self, real: int) -> None:
        self._real = real
        modes = termios.tcgetattr(real)
        self.ends = self._master, slave = os.openpty()
        self._slave_path = os.ttyname(slave)
        modes[_OUTPUT_FLAGS] &= ~termios.OPOST  # the real terminal adds the carriage returns
        termios.tcsetattr(slave, termios.TCSANOW, modes)
        self._modes = termios.tcgetattr(slave)
        self._size = b""
        self._copy_size()
        try:
            self._keyboard: int | None = os.open("/dev/tty", _OWN_HANDLE)
        except OSError:
            self._keyboard = None
        self._keys_waiting_since: float | None = None
        self._has_passed_keys = False

    def watch(self, readers: list[int]) -> None:
        if self._keyboard is not None and self._keys_waiting_since is None:
            readers.append(self._keyboard)

    def advance(self) -> None:
        """Call this often: no event announces new modes, or a process that starts to read."""
        self.copy_modes()
        try:
            if self._copy_size():
                # The kernel's own signal may have come while the pty still had the old size.
                os.killpg(0, signal.SIGWINCH)
            self._pass_keys()
        except OSError:
            self._keys_waiting_since = time.monotonic()  # hung up, or not the controlling terminal

    def copy_modes(self) -> None:
        """Repeat on the real terminal what the child changed on the pty, as curses does."""
        try:
            old, new = self._modes, termios.tcgetattr(self._master)
            if new == old:
                return
            self._modes = new
            self._has_passed_keys = False
            real = termios.tcgetattr(self._real)
            for place in range(_LOCAL_FLAGS + 1):
                changed = old[place] ^ new[place]
                if place == _OUTPUT_FLAGS:
                    changed &= ~termios.OPOST
                real[place] = real[place] & ~changed | new[place] & changed
            for place, character in enumerate(new[_CONTROL_CHARACTERS]):
                if character != old[_CONTROL_CHARACTERS][place]:
                    real[_CONTROL_CHARACTERS][place] = character
            termios.tcsetattr(self._real, termios.TCSANOW, real)
        except termios.error:
            pass  # hung up

    def close(self) -> None:
        if self._keyboard is not None:
            os.close(self._keyboard)

    def _copy_size(self) -> bool:
        old, self._size = self._size, fcntl.ioctl(self._real, termios.TIOCGWINSZ, bytes(8))
        if self._size != old:
            fcntl.ioctl(self._master, termios.TIOCSWINSZ, self._size)
        return self._size != old

    def _pass_keys(self) -> None:
        """Move keys only to a pty that is being read. All others are for stdin, or the shell."""
        if self._keyboard is None or not wait_until_ready([self._keyboard], [], 0):
            self._keys_waiting_since = None
            return
        now = time.monotonic()
        is_in_background = os.tcgetpgrp(self._real) != os.getpgrp()
        if self._keys_waiting_since is None or is_in_background:
            self._keys_waiting_since = now
        if is_in_background or _has_blocked_reader(self._keyboard):
            return
        count = self._count_keys_wanted(waited_s=now - self._keys_waiting_since)
        if count and (keys := read_available(self._keyboard, count)) is not None:
            os.write(self._master, keys or self._modes[_CONTROL_CHARACTERS][termios.VEOF])
            self._has_passed_keys = True
            self._keys_waiting_since = None

    def _count_keys_wanted(self, waited_s: float) -> int:
        slave = os.open(self._slave_path, _OWN_HANDLE)
        try:
            if _has_blocked_reader(slave):
                return 1024
            has_unread_keys = any(fcntl.ioctl(slave, termios.FIONREAD, bytes(4)))
        finally:
            os.close(slave)
        # That test misses a reader that polls, and every reader on macOS. So a pty set up for
        # single keys is offered one that nobody else took, and more for as long as it reads them.
        if self._modes[_LOCAL_FLAGS] & termios.ICANON or has_unread_keys:
            return 0
        if self._has_passed_keys:
            return 1024
        return 1 if waited_s >= _UNCLAIMED_KEY_S else 0


def _has_blocked_reader(terminal: int) -> bool:
    """On Linux even an empty read would block while another process is blocked in one."""
    return read_available(terminal, 0) is None
