"""Real processes, pipes and terminals for the tests, with a deadline on every wait."""

import contextlib
import fcntl
import os
import select
import shlex
import signal
import struct
import subprocess
import sys
import termios
import textwrap
import time
from pathlib import Path

PATIENCE_S = 30
QUIET = ["-q", "--passthrough", "--json-file", os.devnull]
SLEEPER = ["sh", "-c", "echo $$; exec sleep 300"]


def shell(script):
    return ["sh", "-c", script]


def python(source):
    imports = "import os, select, signal, sys, termios, tty\n"
    return [sys.executable, "-ISuc", imports + textwrap.dedent(source)]


SIGNAL_ECHO = python("""
    numbers = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1,
               signal.SIGUSR2]
    signal.pthread_sigmask(signal.SIG_BLOCK, numbers)
    os.write(1, b"<listening>")
    while True:
        os.write(1, b"<%d>" % signal.sigwait(numbers))
""")


def eventually(check):
    deadline = time.monotonic() + PATIENCE_S
    while not check():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def state_of(pid):
    """The first letter of ps's state, with "Z" for a process that has gone altogether."""
    listing = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return listing.stdout.strip()[:1] or "Z"


def has_ended(pid):
    return state_of(pid) == "Z"


def is_full(pipe):
    return not select.select([], [pipe], [], 0)[1]


def read_through(file, ending):
    """Read up to and including `ending`, and not a byte more. With None, read to the end."""
    deadline = time.monotonic() + PATIENCE_S
    seen = bytearray()
    while ending is None or not seen.endswith(ending):
        left_s = max(deadline - time.monotonic(), 0)
        assert select.select([file], [], [], left_s)[0], f"no {ending!r} in {seen[-400:]!r}"
        data = os.read(file.fileno(), 1 if ending else 1 << 16)
        if not data:
            assert ending is None, f"no {ending!r} in {seen[-400:]!r}"
            break
        seen += data
    return bytes(seen)


def read_number(file):
    return int(read_through(file, b"\n"))


def set_size(terminal, rows, columns):
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))


def assert_each_arrives_once(process, output, numbers, send):
    """For SIGNAL_ECHO. A second copy would come before the SIGUSR2 that follows each signal."""
    read_through(output, b"<listening>")
    for number in numbers:
        send(number)
        read_through(output, b"<%d>" % number)
        process.send_signal(signal.SIGUSR2)
        assert read_through(output, b"<%d>" % signal.SIGUSR2).count(b"<") == 1


class Rig:
    """Gives each command a session of its own, and ends what is left of it afterwards."""

    def __init__(self, program: list[str], folder: Path, cleanup: contextlib.ExitStack):
        self.program = program
        self.folder = folder
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "xterm"}
        self._cleanup = cleanup

    def wrap(self, argv, *options):
        return [*self.program, *QUIET, *options, *argv]

    def start(self, argv, setup=lambda: None, **overrides):
        def reset_signals():
            for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP):
                signal.signal(number, signal.SIG_DFL)
            setup()

        options = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "env": self.environment,
            "cwd": self.folder,
        }
        process = subprocess.Popen(
            argv, bufsize=0, start_new_session=True, preexec_fn=reset_signals, **options | overrides
        )
        self._cleanup.enter_context(process)
        self.kill_afterwards(-process.pid)
        return process

    def run(self, argv, given=b"", **overrides):
        process = self.start(argv, **overrides)
        stdout, stderr = process.communicate(given, PATIENCE_S)
        return process.returncode, stdout, stderr

    def script(self, text):
        """Run bash, in which VRUN stands for the wrapper."""
        return self.run(["bash", "-c", text.replace("VRUN", shlex.join(self.wrap([])))])

    def start_on_terminal(self, argv, **overrides):
        """Return the process and the user's side of its terminal."""
        screen, line = (self._open(fd, "r+b") for fd in os.openpty())
        set_size(screen, 40, 111)
        streams = {"stdin": line, "stdout": line, "stderr": line} | overrides
        process = self.start(argv, lambda: fcntl.ioctl(line, termios.TIOCSCTTY, 0), **streams)
        return process, screen

    def pipe(self):
        reader, writer = os.pipe()
        return self._open(reader, "rb"), self._open(writer, "wb")

    def kill_afterwards(self, pid):
        def kill():
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)

        self._cleanup.callback(kill)

    def _open(self, fd, mode):
        return self._cleanup.enter_context(open(fd, mode, buffering=0))
