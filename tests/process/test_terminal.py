import json
import shlex
import signal
import subprocess
import termios

import pytest

from .rig import (
    PATIENCE_S,
    SIGNAL_ECHO,
    SLEEPER,
    assert_each_arrives_once,
    eventually,
    has_ended,
    python,
    read_number,
    read_through,
    set_size,
    shell,
    state_of,
)

STREAMS = ["stdin", "stdout", "stderr"]


@pytest.mark.parametrize("piped", [None, *STREAMS])
def test_child_sees_a_terminal_where_there_is_one(rig, piped):
    command = rig.wrap(python("open('seen', 'w').write(str([*map(os.isatty, range(3))]))"))
    process, _ = rig.start_on_terminal(command, **({piped: subprocess.PIPE} if piped else {}))
    assert process.wait(PATIENCE_S) == 0
    assert (rig.folder / "seen").read_text() == str([name != piped for name in STREAMS])


def test_screen_and_capture_get_the_same_bytes_in_order(rig):
    child = shell(r"printf 'a\n'; printf '\033[32mb\r' >&2; printf 'c\n.'")
    process, screen = rig.start_on_terminal(rig.wrap(child, "--json-file", "run.json"))
    assert read_through(screen, b".") == b"a\r\n\x1b[32mb\rc\r\n."
    assert process.wait(PATIENCE_S) == 0
    run = json.loads((rig.folder / "run.json").read_text())
    assert (run["merged"], run["stdout"]) == (True, "a\n\x1b[32mb\rc\n.")


def test_window_size_follows_the_terminal(rig):
    child = python("""
        signal.signal(signal.SIGWINCH, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])
        while os.write(1, b"%dx%d;" % tuple(os.get_terminal_size(2))):
            signal.sigwait([signal.SIGWINCH])
    """)
    _, screen = rig.start_on_terminal(rig.wrap(child))
    assert read_through(screen, b";") == b"111x40;"
    set_size(screen, 20, 66)
    read_through(screen, b"66x20;")


def test_password_is_read_from_dev_tty_without_an_echo(rig):
    _, screen = rig.start_on_terminal(
        rig.wrap(python("import getpass; print(len(getpass.getpass()))"))
    )
    read_through(screen, b"Password: ")
    screen.write(b"sesame\n")
    assert read_through(screen, b"6") == b"\r\n6"


@pytest.mark.parametrize(
    ("keys", "wait"),
    [("0", ""), ("2", ""), ("2", "select.select([2], [], [])")],
    ids=["from-stdin", "from-stderr", "polling-stderr"],
)
def test_modes_set_on_the_output_give_single_keys(rig, keys, wait):
    child = python(f"""
        before = termios.tcgetattr(2)
        tty.setcbreak(2)
        for _ in range(3):
            os.write(1, b":")
            {wait}
            os.write(1, os.read({keys}, 1).upper())
        termios.tcsetattr(2, termios.TCSANOW, before)
    """)
    _, fresh = rig.start_on_terminal(["true"])
    process, screen = rig.start_on_terminal(rig.wrap(child))
    for key in (b"j", b"k", b"q"):
        read_through(screen, b":")
        screen.write(key)
        assert read_through(screen, key.upper()) == key.upper()
    assert process.wait(PATIENCE_S) == 0
    assert termios.tcgetattr(screen) == termios.tcgetattr(fresh)


def test_keys_typed_ahead_wait_for_the_shell(rig):
    child = shell("echo working; while ! test -e done; do sleep 0.02; done; sleep 0.5")
    _, screen = rig.start_on_terminal(shell(f"{shlex.join(rig.wrap(child))}; head -1 | tr a-z A-Z"))
    read_through(screen, b"working")
    screen.write(b"next\n")
    (rig.folder / "done").touch()
    read_through(screen, b"NEXT")


def test_ctrl_c_arrives_exactly_once(rig):
    process, screen = rig.start_on_terminal(rig.wrap(SIGNAL_ECHO))
    assert_each_arrives_once(process, screen, [signal.SIGINT] * 40, lambda _: screen.write(b"\x03"))


def test_ctrl_c_stops_the_script_around_vrun(rig):
    script = f"{shlex.join([*rig.program, '-q', *SLEEPER])}; exit 0"
    process, screen = rig.start_on_terminal(["bash", "-c", script])
    read_number(screen)
    screen.write(b"\x03")
    assert process.wait(PATIENCE_S) == -signal.SIGINT


def test_ctrl_z_suspends_the_job_and_fg_resumes_it(rig):
    (rig.folder / "job").write_text("echo job $$; read status; exit $status")
    rig.environment["PS1"] = "[shell]"
    _, screen = rig.start_on_terminal(["bash", "--noprofile", "--norc", "-i"])
    read_through(screen, b"[shell]")
    screen.write(shlex.join(rig.wrap(["sh", "./job"])).encode() + b"\n")
    read_through(screen, b"job ")
    child = read_number(screen)
    rig.kill_afterwards(child)
    screen.write(b"\x1a")
    assert b"Stopped" in read_through(screen, b"[shell]")
    assert state_of(child) == "T"
    screen.write(b"fg; echo ended with $?\n")
    eventually(lambda: state_of(child) != "T")
    screen.write(b"33\n")
    read_through(screen, b"ended with 33")


def test_closing_the_terminal_ends_the_child(rig):
    process, screen = rig.start_on_terminal(rig.wrap(SLEEPER))
    child = read_number(screen)
    screen.close()
    assert process.wait(PATIENCE_S) == -signal.SIGHUP
    assert has_ended(child)
