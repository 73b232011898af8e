"""What each line teaches the line scorer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from training.corpus import Corpus, Line, fold_of
from training.linear import Floats
from training.written import LINE_CLASSES
from verdict_run.labels import REASONS

# Broad classes learn from all their members' lines, so they notice faults that no reason fits.
BROAD = {
    "fault": (*REASONS["failure"], *REASONS["blocked"]),
    "blocker": REASONS["blocked"],
    "unproven": REASONS["unknown"],
}
NAMED_HEADS = tuple(name for name in LINE_CLASSES if name != "neutral")
# A failed test that compared values failed by the code's fault, whatever else it logged.
MISMATCH = "mismatch"
COMPARISON = re.compile(rb"(?i)assert|expect|\bwant|\bgot\b|actual|received|!=| == |not equal")
HEADS = (*NAMED_HEADS, *BROAD, MISMATCH)
GOOD_NEWS = ("passed", "done", "warning")
# A line of a healthy run that nobody has labelled: not a fault, but maybe good news.
HARMLESS = "harmless"
HARMLESS_WEIGHT = 0.5
# Healthy runs do log real errors and skips; lines that look this much like one stay unlabelled.
SUSPICIOUS = 0.7
CAUSES_PER_RUN = 4
EXTRA_WEIGHT = 4.0


@dataclass(frozen=True)
class Example:
    shape: int
    # A line class, MISMATCH or HARMLESS.
    name: str
    fold: int
    weight: float = 1.0


def target(name: str, head: str) -> float:
    """NaN where an example of this name says nothing about the head."""
    if name == HARMLESS and head in GOOD_NEWS:
        return np.nan
    if name == MISMATCH and head != MISMATCH:
        return target("tests_failed", head)
    return float(name == head or name in BROAD.get(head, ()))


def finest_name(line: Line) -> str:
    return MISMATCH if line.name == "tests_failed" and COMPARISON.search(line.text) else line.name


def labelled_examples(corpus: Corpus, shape_of: dict[bytes, int]) -> Iterator[Example]:
    for line in corpus.lines:
        yield Example(shape_of[line.text], finest_name(line), fold_of(line.text))
    for run in corpus.runs:
        named = dict.fromkeys((shape_of[x.text], finest_name(x)) for x in run.lines if x.name)
        causes = [pair for pair in named if pair[1] == run.reason][:CAUSES_PER_RUN]
        for shape, name in causes + [pair for pair in named if pair[1] != run.reason]:
            yield Example(shape, name, run.fold, EXTRA_WEIGHT if run.source == "extra" else 1)


def harmless_examples(
    corpus: Corpus, shape_of: dict[bytes, int], chances: Floats
) -> Iterator[Example]:
    """The unlabelled lines of healthy runs. `chances` is a first scorer's, for each shape."""
    alarming = [HEADS.index(name) for name in ("fault", "unproven", "wrapup")]
    suspicious = chances[:, alarming].max(axis=1) >= SUSPICIOUS
    for run in corpus.runs:
        if run.reason != "completed":
            continue
        for shape in dict.fromkeys(shape_of[text] for text, name in run.lines if not name):
            if run.source == "extra":
                yield Example(shape, HARMLESS, run.fold, EXTRA_WEIGHT)
            elif not suspicious[shape]:
                yield Example(shape, HARMLESS, run.fold, HARMLESS_WEIGHT)


def merge(examples: list[Example]) -> tuple[list[int], Floats, Floats]:
    """One row for each shape and name: a line that repeats counts for little more."""
    labelled = {example.shape for example in examples if example.name != HARMLESS}
    weights: dict[tuple[int, str], list[float]] = defaultdict(list)
    for example in examples:
        outranked = example.name == HARMLESS and example.weight < 1 and example.shape in labelled
        if not outranked:
            weights[example.shape, example.name].append(example.weight)
    targets = {name: [target(name, head) for head in HEADS] for name in {n for _, n in weights}}
    return (
        [shape for shape, _ in weights],
        np.array([targets[name] for _, name in weights]),
        np.array([max(each) * min(len(each), 9) ** 0.5 for each in weights.values()]),
    )
