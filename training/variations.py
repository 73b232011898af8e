"""More runs for the judge, whose labels follow from those of the runs that they are made of."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from training.corpus import Corpus, Line, Run, fold_of
from training.written import FAULTS
from verdict_run.labels import LABEL_OF

MASKS = (" || true", "; true", " 2>&1 | tee out.log", " 2>&1 | cat", " || :", " 2>&1")
PREFIXES = ("cd app && ", "source .venv/bin/activate && ", "timeout 120 ", "CI=1 ", "cd ../lib; ")
PIPE_LENGTHS = (3, 5, 10, 15, 20, 30, 40, 50, 80, 100)
OPAQUE_COMMANDS = ("./run.sh", "make", "make all", "bash ci.sh", "./scripts/ci", "npm run ci")
KINDS_FOR_REASON = {
    "tests_failed": ("test",),
    "no_tests": ("test",),
    "skipped": ("test",),
    "build_error": ("build", "test", "check"),
    "check_failed": ("check",),
    "http_error": ("request", "script"),
    "rate_limit": ("request", "script", "install"),
    "auth": ("request", "script", "install", "edit"),
    "pending": ("request", "script"),
    "dry_run": ("script", "edit", "install", "request"),
}
WORKING_KINDS = ("test", "build", "check", "install", "request", "script", "edit")


def shows_its_result(run: Run, lines: list[Line]) -> bool:
    return run.reason == "completed" or any(line.name == run.reason for line in lines)


class Variations:
    """Mixes runs and lines within one fold only, so that their scores stay out-of-fold."""

    def __init__(self, corpus: Corpus, fold: int) -> None:
        self._random = random.Random(fold)
        self._runs = [run for run in corpus.runs if run.fold == fold]
        self._healthy: dict[str, list[Run]] = defaultdict(list)
        for run in self._runs:
            if run.reason == "completed" and run.command:
                self._healthy[run.kind].append(run)
        self._lines: dict[str, list[Line]] = defaultdict(list)
        for line in corpus.lines:
            if fold_of(line.text) == fold:
                self._lines[line.name].append(line)

    def __iter__(self) -> Iterator[Run]:
        makers = (self._masked, self._piped, self._piped, self._status_lost, self._in_ci_job)
        for run in self._runs:
            for make in (*makers, self._in_compound, self._in_compound, self._unmasked):
                if varied := make(run):
                    yield varied
        for reason in FAULTS:
            for line in self._lines[reason]:
                yield from self._built_around(line)

    def _merged(self, run: Run) -> Run:
        lines = run.lines if self._random.random() < 0.7 else run.stderr + run.stdout
        return replace(run, stdout=lines, stderr=[])

    def _pick_healthy(self, *kinds: str) -> Run:
        return self._random.choice(self._healthy[self._random.choice(kinds)])

    def _noise(self, most: int) -> list[Line]:
        names = self._random.choices(("neutral", "warning"), (5, 1), k=self._random.randint(0, most))
        return [self._random.choice(self._lines[name]) for name in names]

    def _masked(self, run: Run) -> Run | None:
        if not run.command or not shows_its_result(run, run.lines):
            return None
        mask = self._random.choice(MASKS)
        command = self._random.choice(("", "", *PREFIXES)) + run.command + mask
        if run.kind in WORKING_KINDS and run.lines and self._random.random() < 0.25:
            command = self._random.choice(OPAQUE_COMMANDS)
        elif mask == " 2>&1":
            return replace(self._merged(run), command=command)
        return replace(self._merged(run) if "2>&1" in mask else run, command=command, exit_code=0)

    def _piped(self, run: Run) -> Run | None:
        length, program = self._random.choice(PIPE_LENGTHS), self._random.choice(("tail", "head"))
        merged = self._merged(run)
        lines = merged.stdout[-length:] if program == "tail" else merged.stdout[:length]
        cut_before_result = program == "head" and run.kind == "test" and len(run.lines) > length
        if not run.command or not shows_its_result(run, lines):
            return None
        if cut_before_result and run.reason == "completed":
            return None
        command = f"{run.command} 2>&1 | {program} -{length}"
        return replace(merged, command=command, exit_code=0, stdout=lines)

    def _unmasked(self, run: Run) -> Run | None:
        """A script that fails with another's message; or a fault that only the status shows."""
        if LABEL_OF[run.reason] in ("failure", "blocked") and not run.exit_code:
            return replace(run, exit_code=self._random.choice((1, 1, 2)))
        if run.reason == "completed" and run.kind != "dry_run" and self._random.random() < 0.1:
            return replace(run, exit_code=1, reason="error")
        return None

    def _status_lost(self, run: Run) -> Run | None:
        if not shows_its_result(run, run.lines):
            return None
        keeps_command = run.kind == "show" or self._random.random() < 0.5
        command = run.command if keeps_command else None
        return replace(self._merged(run), command=command, exit_code=None)

    def _in_ci_job(self, run: Run) -> Run | None:
        """Healthy steps, this run, then the noise of cleaning up."""
        if run.kind in ("show", "dry_run") or not shows_its_result(run, run.lines):
            return None
        kinds = ("install", "build", "edit", "check")
        if LABEL_OF[run.reason] != "unknown":
            kinds += ("test",)  # type: ignore[assignment]
        steps = [self._pick_healthy(*kinds) for _ in range(self._random.randint(1, 5))]
        lines = self._noise(40) + [line for step in steps for line in step.lines[-300:]]
        lines += self._merged(run).stdout + self._noise(self._random.choice((0, 5, 40)))
        command = self._random.choice((None, None, run.command, *OPAQUE_COMMANDS[:2]))
        exit_code = self._random.choice((None, run.exit_code))
        return replace(run, command=command, exit_code=exit_code, stdout=lines, stderr=[])

    def _in_compound(self, run: Run) -> Run | None:
        if not run.command or not shows_its_result(run, run.lines):
            return None
        other, merged = self._pick_healthy("show", "show", "edit", "build", "check"), self._merged(run)
        # Shown faults beside real work would make the label a guess.
        if len(other.lines) > 60 or any(line.name in FAULTS for line in other.lines):
            return None
        if run.kind == "show" and other.kind != "show":
            return None
        if self._random.random() < 0.5:
            command = f"{other.command} && {run.command}"
            return replace(merged, command=command, stdout=other.lines + merged.stdout)
        command = run.command + ("; " if run.exit_code else " && ") + str(other.command)
        return replace(merged, command=command, exit_code=0, stdout=merged.stdout + other.lines)

    def _built_around(self, cause: Line) -> Iterator[Run]:
        """A healthy run's beginning, cut off by a written fault."""
        is_unproven = LABEL_OF[cause.name] == "unknown"
        for hidden in (False, True):
            host = self._pick_healthy(*KINDS_FOR_REASON.get(cause.name, WORKING_KINDS))
            lines = [] if is_unproven else host.lines[: self._random.randint(0, len(host.lines))]
            lines = lines[: self._random.choice((0, 3, 200))] + self._noise(2) + [cause]
            lines += self._noise(self._random.choice((0, 0, 4)))
            if not is_unproven and self._lines["wrapup"] and self._random.random() < 0.3:
                lines.append(self._random.choice(self._lines["wrapup"]))
            command, exit_code = host.command, self._random.choice((1, 1, 1, 2))
            if hidden or cause.name in ("dry_run", "pending", "skipped"):
                command = f"{command}{self._random.choice(('', ' 2>&1 | tail -20', *MASKS))}"
                exit_code = 0
            run = Run("composed", host.tool, host.group, host.kind, command, exit_code, cause.name, [])
            on_stderr = "2>&1" not in str(command) and self._random.random() < 0.4
            yield replace(run, stderr=lines) if on_stderr else replace(run, stdout=lines)
