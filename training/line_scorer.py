"""Train the line scorer, and score every line with a scorer that has not seen it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from training.corpus import FOLDS, Corpus, Run, fold_of
from training.linear import Budget, Columns, Floats, Heads, fit_heads
from training.vocabulary import choose_vocabulary
from training.written import LINE_CLASSES
from verdict_run.labels import LABEL_OF, REASONS
from verdict_run.model.features import line_features
from verdict_run.model.scorer import Score
from verdict_run.model.shapes import Shaper

LONGEST_NGRAM = 3
BUDGET = Budget(strength=3, features=15_000, entries=38_000)
# Broad classes learn from all their members' lines, so they notice faults that no reason fits.
BROAD = {
    "fault": (*REASONS["failure"], *REASONS["blocked"]),
    "blocker": REASONS["blocked"],
    "unproven": REASONS["unknown"],
}
HEADS = (*(name for name in LINE_CLASSES if name != "neutral"), *BROAD)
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
    name: str
    fold: int
    weight: float = 1.0


@dataclass
class LineScorer:
    vocabulary: set[int]
    columns: Columns
    heads: Heads
    shape_of: dict[bytes, int]
    # For each fold, each shape's score from the scorer trained without that fold.
    unseen_scores: list[list[Score]]
    # From the final scorer. A user's own tools are not unseen, so their runs take these.
    taught_scores: list[Score]


def targets_of(name: str) -> list[float]:
    if name == HARMLESS:
        return [np.nan if head in GOOD_NEWS else 0 for head in HEADS]
    return [float(name == head or name in BROAD.get(head, ())) for head in HEADS]


def written_examples(corpus: Corpus, shape_of: dict[bytes, int]) -> Iterator[Example]:
    for line in corpus.lines:
        yield Example(shape_of[line.text], line.name, fold_of(line.text))
    for run in corpus.runs:
        if run.source == "transcript":
            yield from (Example(shape_of[line.text], line.name, run.fold) for line in run.lines)


def recorded_examples(run: Run, shape_of: dict[bytes, int], first: Floats) -> Iterator[Example]:
    """`first` holds each shape's chances from a scorer that knows only the written lines."""
    weight = EXTRA_WEIGHT if run.source == "extra" else 1.0
    causes = dict.fromkeys((shape_of[line.text], line.name) for line in run.lines if line.name)
    for shape, name in list(causes)[:CAUSES_PER_RUN]:
        yield Example(shape, name, run.fold, weight)
    if LABEL_OF[run.reason] == "success":
        alarming = [HEADS.index(name) for name in ("fault", "unproven", "wrapup")]
        for shape in dict.fromkeys(shape_of[line.text] for line in run.lines):
            if run.source == "extra" or first[shape, alarming].max() < SUSPICIOUS:
                yield Example(shape, HARMLESS, run.fold, weight * HARMLESS_WEIGHT)


def merge(examples: list[Example]) -> tuple[list[int], Floats, Floats]:
    """One row for each shape and class: a line that repeats counts for little more."""
    labelled = {example.shape for example in examples if example.name != HARMLESS}
    weights: dict[tuple[int, str], list[float]] = defaultdict(list)
    for example in examples:
        outranked = example.name == HARMLESS and example.weight < 1 and example.shape in labelled
        if not outranked:
            weights[example.shape, example.name].append(example.weight)
    targets = {name: targets_of(name) for name in (*LINE_CLASSES, HARMLESS)}
    return (
        [shape for shape, _ in weights],
        np.array([targets[name] for _, name in weights]),
        np.array([max(each) * min(len(each), 9) ** 0.5 for each in weights.values()]),
    )


def train_line_scorer(corpus: Corpus, advance: Callable[[], None]) -> LineScorer:
    """Calls `advance` FOLDS + 2 times."""
    by_group = [(run.group, b" ".join(line.text for line in run.lines)) for run in corpus.runs]
    vocabulary = choose_vocabulary(
        by_group + [(str(place), line.text) for place, line in enumerate(corpus.lines)],
        wanted=[t for run in corpus.runs if run.source == "extra" for t, _ in run.lines[-20:]],
    )
    shaper = Shaper(vocabulary)
    shapes: dict[bytes, int] = {}
    texts = (line.text for lines in (corpus.lines, *(r.lines for r in corpus.runs)) for line in lines)
    shape_of = {t: shapes.setdefault(shaper.shape(t), len(shapes)) for t in dict.fromkeys(texts)}
    features = [line_features(shape, LONGEST_NGRAM) for shape in shapes]
    taught = {shape_of[t] for run in corpus.runs if run.source == "extra" for t, _ in run.lines}
    columns = Columns(features + [features[shape] for shape in taught], least=2)
    matrix = columns.matrix(features)

    def task(examples: list[Example]) -> object:
        rows, targets, weights = merge(examples)
        return delayed(fit_heads)(HEADS, matrix[rows], targets, weights, BUDGET)

    examples = list(written_examples(corpus, shape_of))
    first = Parallel(1)([task(examples)])[0].chances(matrix)
    advance()
    for run in corpus.runs:
        if run.source != "transcript":
            examples += recorded_examples(run, shape_of, first)
    # No example has the last fold number, so that scorer learns from all of them.
    tasks = (task([e for e in examples if e.fold != fold]) for fold in range(FOLDS + 1))
    fitted = []
    for heads in Parallel(2, return_as="generator")(tasks):
        fitted.append(heads)
        advance()
    scores = [heads.scores(matrix) for heads in fitted]
    return LineScorer(vocabulary, columns, fitted[FOLDS], shape_of, scores[:FOLDS], scores[FOLDS])
