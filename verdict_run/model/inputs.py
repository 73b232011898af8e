"""Describe a run to the judge as named numbers. A weights file lists the names that it uses."""

from __future__ import annotations

from math import log1p

from verdict_run.model.features import program_name
from verdict_run.model.scorer import Score
from verdict_run.model.shell import Part
from verdict_run.model.tally import RECENT_LINES, SURE, Tally

PIPES = (b"|", b"|&")
# A line this far from the end of its stream counts half as an ending.
ENDING_HALF_LINES = 4
# Spreads out the top of the scale, where 0.9 and 0.99 mean quite different things.
SURENESS_POWER = 6

Inputs = dict[str, float]


def raise_to(inputs: Inputs, name: str, value: float) -> None:
    if value > inputs.get(name, 0):
        inputs[name] = value


def status_inputs(exit_code: int | None) -> Inputs:
    if not exit_code:
        return {"exit:absent" if exit_code is None else "exit:zero": 1}
    return {"exit:nonzero": 1, f"exit={exit_code}": 1}


def command_inputs(parts: list[Part], scores: list[Score]) -> Inputs:
    """`scores` holds the kinds of job of each part."""
    if not parts:
        return {"command:absent": 1}
    inputs: Inputs = {"command:parts": log1p(len(parts) - 1) / 2}
    only_shows = 1.0
    for part, score in zip(parts, scores, strict=True):
        program = program_name(part.words[0]).decode("latin-1")
        if part.joint in PIPES:
            inputs["joint:pipe"] = inputs[f"filter={program}"] = 1
        elif part.joint == b"||":
            inputs["joint:or"] = inputs[f"fallback={program}"] = 1
        elif part.joint:
            inputs["joint:and" if part.joint == b"&&" else "joint:then"] = 1
        if any(word.startswith((b">", b"&>")) and word != b">&2" for word in part.words):
            inputs["redirect:stdout"] = 1
        if b"2>/dev/null" in part.words:
            inputs["redirect:stderr"] = 1
        if any(b"retr" in word for word in part.words):
            inputs["command:retries"] = 1
        for kind, chance in score:
            raise_to(inputs, f"{'piped' if part.joint in PIPES else 'kind'}:{kind}", chance)
        if part.joint not in PIPES:
            shows, is_glue = dict(score).get("show", 0), dict(score).get("glue", 0)
            only_shows = min(only_shows, max(shows, is_glue))
            if is_glue < SURE:
                inputs["command:ends-showing"] = shows
    inputs["command:only-shows"] = only_shows
    return inputs


def output_inputs(stdout: Tally, stderr: Tally) -> Inputs:
    lines = stdout.lines + stderr.lines
    inputs: Inputs = {"lines": log1p(min(lines, 1000)) / 5, "lines:few": 1 / (1 + lines)}
    if not lines:
        inputs["lines:none"] = 1
    if stderr.lines and not stdout.lines:
        inputs["lines:only-stderr"] = 1
    for name, chance in stderr.strongest.items():
        inputs[f"stderr:{name}"] = chance
    for name in (*stdout.counts, *stderr.counts):
        count = stdout.counts.get(name, 0) + stderr.counts.get(name, 0)
        inputs[f"count:{name}"] = log1p(min(count, 50)) / 3
        inputs[f"share:{name}"] = count / lines
    for tally in (stdout, stderr):
        views = {"any": tally.strongest, "own": tally.own}
        views.update((f"since-{name}", view) for name, view in tally.since.items())
        for view_name, view in views.items():
            for name, chance in view.items():
                raise_to(inputs, f"{view_name}:{name}", chance)
        for name, chance in tally.strongest.items():
            raise_to(inputs, f"sure:{name}", chance**SURENESS_POWER)
        for place, score in tally.recent:
            if (distance := tally.lines - place) < RECENT_LINES:
                nearness = ENDING_HALF_LINES / (ENDING_HALF_LINES + distance)
                for name, chance in score:
                    raise_to(inputs, f"ending:{name}", chance * nearness)
        # In a compound command the first cause decides.
        first_fault = tally.first_seen.get("fault")
        for name, place in tally.first_seen.items():
            if place == first_fault:
                inputs[f"first:{name}"] = 1
    return inputs
