"""Runs composed of healthy runs and written lines, one kind for each rule of docs/labels.md."""

from collections.abc import Iterator
from dataclasses import replace

from training.corpus import Line, Run
from training.examples import BROAD, names_of
from training.stock import MASKS, OPAQUE_COMMANDS, WORKING_KINDS, Stock
from training.written import FAULTS
from verdict_run.labels import LABEL_OF, RETRYABLE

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
LOGGED_BY_TESTS = (*BROAD["blocker"], "error", "crash", "http_error", "conflict", "bad_usage")
DRY_FLAGS = (" --dry-run", " --dry-run", " --dryrun", " --dry-run=client", " --simulate")
# What a shell's status says of a run that stops without a word.
STATUS_REASONS = {
    **dict.fromkeys((124, 130, 137, 143), "interrupted"),
    **dict.fromkeys((134, 135, 136, 139), "crash"),
    **dict.fromkeys((152, 153), "resources"),
    126: "permission",
    127: "missing_command",
}
# With -s, curl's status is all that it says.
CURL_REASONS = {3: "bad_usage", 22: "http_error"} | dict.fromkeys((6, 7, 28, 35, 52, 56), "network")


def compositions(stock: Stock) -> Iterator[Run]:
    for reason in FAULTS:
        for cause in stock.lines[reason]:
            yield from (cut_off(stock, cause, hidden) for hidden in (False, True))
            yield harmless_twin(stock)
            if reason in BROAD["fault"] and stock.chance(0.1):
                yield flood(stock, cause)
            if stock.chance(0.3):
                yield from in_the_middle(stock, cause)
            if reason in ("no_tests", "skipped") and stock.cheers:
                yield from cheered_on(stock, cause)
            if reason in RETRYABLE and stock.retries and stock.chance(0.6):
                yield from retried(stock, cause)
    for run in stock.runs:
        if run.reason == "completed" and run.command and run.kind in WORKING_KINDS:
            yield from without_a_result(stock, run)
        elif run.reason == "tests_failed" and any(map(is_mismatch, run.lines)):
            yield from whose_fault(stock, run)


def composed(
    stock: Stock, host: Run, lines: list[Line], reason: str, exit_code: int | None = 0
) -> Run:
    command = host.command
    if command and not exit_code:
        command = f"{command}{stock.random.choice(('', '', ' 2>&1 | tail -20', *MASKS))}"
        exit_code = None if stock.chance(0.15) else 0
    streams = ([], lines) if "2>&1" not in str(command) and stock.chance(0.3) else (lines, [])
    return Run("composed", host.tool, host.group, host.kind, command, exit_code, reason, *streams)


def beginning(stock: Stock, host: Run) -> list[Line]:
    length = stock.random.randint(0, max(0, len(host.lines) - 1))
    return host.lines[: min(length, stock.random.choice((0, 3, 200)))]


def cut_off(stock: Stock, cause: Line, hidden: bool) -> Run:
    host = stock.healthy(*KINDS_FOR_REASON.get(cause.name, WORKING_KINDS))
    lines = [*stock.noise(2), cause, *stock.noise(stock.random.choice((0, 0, 4)))]
    if LABEL_OF[cause.name] != "unknown":
        lines = beginning(stock, host) + lines
        lines += [stock.line("wrapup")] if stock.chance(0.3) else []
    hidden = hidden or cause.name in ("dry_run", "pending", "skipped")
    return composed(stock, host, lines, cause.name, 0 if hidden else stock.random.choice((1, 1, 2)))


def flood(stock: Stock, cause: Line) -> Run:
    """Little but faults, as a broken build prints or `| grep error` leaves."""
    host = stock.healthy(*KINDS_FOR_REASON.get(cause.name, WORKING_KINDS))
    faults = [cause, *(stock.line(cause.name) for _ in range(stock.random.randint(0, 4)))]
    lines = stock.random.choices(faults, k=stock.random.choice((5, 20, 100, 1000)))
    if stock.chance(0.4):
        host = replace(host, command=f"{host.command} 2>&1 | grep error | head -{len(lines)}")
    return composed(stock, host, lines + stock.noise(2), cause.name)


def cheered_on(stock: Stock, cause: Line) -> Iterator[Run]:
    """Nothing ran, whatever the last line says; unless another part did run."""
    suite = stock.healthy("test")
    for _ in range(2):
        lines = [*stock.noise(2), cause, stock.random.choice(stock.cheers)]
        yield composed(stock, suite, lines, cause.name)
    if any(line.name == "passed" for line in suite.lines):
        place = stock.random.randint(0, len(suite.lines) - 1)
        yield composed(
            stock, suite, [*suite.lines[:place], cause, *suite.lines[place:]], "completed"
        )


def harmless_twin(stock: Stock) -> Run:
    """Without these, the judge would learn that any faintly alarming line means trouble."""
    host = stock.healthy(*WORKING_KINDS)
    ending = (
        stock.line("passed") if host.kind == "test" else stock.line("done", "neutral", "warning")
    )
    lines = [*beginning(stock, host), *stock.noise(3), ending, *stock.noise(2)]
    return composed(stock, host, lines, "completed")


def in_the_middle(stock: Stock, cause: Line) -> Iterator[Run]:
    """A passing suite redeems a fault that it logs. A job that merely goes on does not."""

    def with_cause(host: Run) -> list[Line]:
        place = stock.random.randint(0, len(host.lines) * 2 // 3)
        return [*host.lines[:place], cause, *host.lines[place:]]

    if cause.name in LOGGED_BY_TESTS and (suite := stock.healthy("test")).lines[2:]:
        yield composed(stock, suite, with_cause(suite), "completed")
    if cause.name in BROAD["fault"]:
        kinds = KINDS_FOR_REASON.get(cause.name, ("script", "request", "edit"))
        host = stock.healthy(*kinds)
        yield composed(stock, host, with_cause(host), cause.name)


def retried(stock: Stock, cause: Line) -> Iterator[Run]:
    """The same first tries, before one that works and before giving up."""
    host = stock.healthy("install", "request", "script")
    tries = [cause] * stock.chance(0.7) + stock.random.choices(stock.retries, k=2)
    if stock.chance(0.3):
        host, tries = replace(host, command=f"{host.command} --retry 3"), [cause, cause]
    yield composed(stock, host, [*tries, *host.lines, stock.line("done")], "completed")
    yield composed(stock, host, [*tries, cause], cause.name, stock.random.choice((0, 1)))


def is_mismatch(line: Line) -> bool:
    return "mismatch" in names_of(line)


def whose_fault(stock: Stock, run: Run) -> Iterator[Run]:
    """Failed tests are blocked only if the environment caused them all."""
    for _ in range(2):
        blocker = stock.line("network", "network", *BROAD["blocker"])
        instead = [blocker if is_mismatch(line) else line for line in run.lines]
        yield composed(stock, run, instead, blocker.name, run.exit_code)
        place = stock.random.randint(0, len(run.lines) - 1)
        beside = [*run.lines[:place], blocker, *run.lines[place:]]
        yield composed(stock, run, beside, run.reason, run.exit_code)


def without_a_result(stock: Stock, run: Run) -> Iterator[Run]:
    is_simple = not set("|;&<\n") & set(str(run.command))
    if stock.chance(0.4):
        status, reason = stock.random.choice(list(STATUS_REASONS.items()))
        yield composed(stock, run, beginning(stock, run), reason, status)
    status, reason = stock.random.choice(list(CURL_REASONS.items()))
    if str(run.command).startswith("curl "):
        yield from (composed(stock, run, [], reason, status) for _ in range(4))
        yield composed(stock, run, [], "network", 7)
    elif run.kind != "request" and stock.chance(0.4):
        status = stock.random.choice((1, 2, status, stock.random.randint(3, 99), 255))
        yield composed(stock, run, beginning(stock, run)[:3], "error", status)
    if run.kind == "test":
        if is_simple and "test" in str(run.command):
            yield composed(stock, run, [], "no_evidence")
    elif stock.chance(0.6):
        command = stock.random.choice((run.command, run.command, *OPAQUE_COMMANDS))
        yield composed(stock, replace(run, command=command), [], "completed")
    if is_simple and run.kind != "check" and stock.chance(0.15):
        rehearsal = replace(run, command=f"{run.command}{stock.random.choice(DRY_FLAGS)}")
        yield composed(stock, rehearsal, run.lines, "dry_run")
