"""What each line teaches the line scorer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from training.corpus import Corpus, Line, fold_of
from training.linear import Floats
from training.written import LINE_CLASSES
from verdict_run.labels import REASONS, RETRYABLE

# Broad classes learn from all their members' lines, so they notice faults that no reason fits.
BROAD = {
    "fault": (*REASONS["failure"], *REASONS["blocked"]),
    "blocker": REASONS["blocked"],
    "unproven": REASONS["unknown"],
}
NAMED_HEADS = tuple(name for name in LINE_CLASSES if name != "neutral")
# Classes that need no labels of their own: they mark the lines of certain classes by wording.
TRAITS = {
    # A test that compared values failed by the code's fault, whatever else it logged.
    "mismatch": (
        ("tests_failed",),
        re.compile(rb"(?i)assert|expect|\bwant|\bgot\b|actual|received|!=| == |not equal"),
    ),
    # Unlike a bare `OK`, a count of passes shows that something ran.
    "counted": (
        ("passed",),
        re.compile(rb"(?i)[1-9]\d* (pass|test|example|spec|run)|(pass|run|tests)\w*[:= ]+[1-9]"),
    ),
    "retrying": (
        ("warning", "neutral", "error", *RETRYABLE),
        re.compile(rb"(?i)\bretrying|will retry|(attempt|\btry|\bretry) #?\d|tr(y|ies) left"),
    ),
}
HEADS = (*NAMED_HEADS, *BROAD, *TRAITS)
GOOD_NEWS = ("passed", "done", "warning", "counted", "retrying")
# A line of a healthy run that nobody has labelled: not a fault, but maybe good news.
HARMLESS = ("harmless",)
HARMLESS_WEIGHT = 0.5
# Healthy runs do log real errors and skips; lines that look this much like one stay unlabelled.
SUSPICIOUS = 0.7
CAUSES_PER_RUN = 4
EXTRA_WEIGHT = 4.0


@dataclass(frozen=True)
class Example:
    shape: int
    # A line class and its traits, or HARMLESS.
    names: tuple[str, ...]
    fold: int
    weight: float = 1.0


def target(names: tuple[str, ...], head: str) -> float:
    """NaN where an example with these names says nothing about the head."""
    if names == HARMLESS and head in GOOD_NEWS:
        return np.nan
    return float(head in names or names[0] in BROAD.get(head, ()))


def names_of(line: Line) -> tuple[str, ...]:
    traits = (
        trait
        for trait, (classes, wording) in TRAITS.items()
        if line.name in classes and wording.search(line.text)
    )
    return (line.name, *traits)


def labelled_examples(corpus: Corpus, shape_of: dict[bytes, int]) -> Iterator[Example]:
    for line in corpus.lines:
        yield Example(shape_of[line.text], names_of(line), fold_of(line.text))
    for run in corpus.runs:
        named = dict.fromkeys((shape_of[x.text], names_of(x)) for x in run.lines if x.name)
        causes = [pair for pair in named if run.reason in pair[1]][:CAUSES_PER_RUN]
        for shape, names in causes + [pair for pair in named if run.reason not in pair[1]]:
            yield Example(shape, names, run.fold, EXTRA_WEIGHT if run.source == "extra" else 1)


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
    """One row for each shape and class: a line that repeats counts for little more."""
    labelled = {example.shape for example in examples if example.names != HARMLESS}
    weights: dict[tuple[int, tuple[str, ...]], list[float]] = defaultdict(list)
    for example in examples:
        if example.weight > HARMLESS_WEIGHT or example.shape not in labelled:
            weights[example.shape, example.names].append(example.weight)
    targets = {names: [target(names, head) for head in HEADS] for names in {n for _, n in weights}}
    return (
        [shape for shape, _ in weights],
        np.array([targets[names] for _, names in weights]),
        np.array([max(each) * min(len(each), 9) ** 0.5 for each in weights.values()]),
    )
