"""The endings with which callers hide a command's exit status."""

import random
import subprocess
import tempfile
from pathlib import Path

from training.recorder.sandbox import Outcome

# Some draws fall back to the plain command, which leaves about a third.
PIPED_SHARE = 0.38
ENDINGS = (
    *(f" 2>&1 | tail -n {count}" for count in (5, 15, 20, 40)),
    *(f" 2>&1 | tail -{count}" for count in (10, 30, 50)),
    *(f" 2>&1 | tee {name}.log" for name in ("out", "run", "ci")),
    *(" || true",) * 3,
    "; echo done",
    '; echo "exit: $?"',
    "; echo finished",
)


def choose_ending(command: str, dice: random.Random) -> str:
    # After `a && b` an ending would apply to `b` alone, which a replay cannot show.
    return dice.choice(ENDINGS) if dice.random() < PIPED_SHARE and "&&" not in command else ""


def replay(outcome: Outcome, ending: str) -> Outcome:
    """Send a finished run through `ending`: its true status has been checked by then."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "1").write_text(outcome.stdout, encoding="utf-8")
        Path(scratch, "2").write_text(outcome.stderr, encoding="utf-8")
        script = f"(cat 1; cat 2 >&2; exit {outcome.exit_code}){ending}"
        done = subprocess.run(["bash", "-c", script], cwd=scratch, capture_output=True, check=False)
    return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())
