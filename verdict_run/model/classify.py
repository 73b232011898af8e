"""The model as a whole: score each line, score the command, then judge the run."""

from __future__ import annotations

from verdict_run.labels import LABEL_OF, LABELS, REASONS, build_result
from verdict_run.model.evidence import choose_evidence
from verdict_run.model.features import command_features, line_features, program_name
from verdict_run.model.inputs import command_inputs, output_inputs, status_inputs
from verdict_run.model.judge import Judge
from verdict_run.model.memo import memoised
from verdict_run.model.scorer import Score, Scorer
from verdict_run.model.shapes import Shaper
from verdict_run.model.shell import Part, split_command
from verdict_run.model.stream import Stream, visible
from verdict_run.model.tally import Tally
from verdict_run.model.weights import Weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from verdict_run.result import Result

STREAMS = ("stdout", "stderr")


class LineModel:
    def __init__(self, weights: Weights) -> None:
        self._longest_ngram = max(map(int, weights.words("ngrams")))
        self._scorer = Scorer(weights, "lines")
        self.shaper = Shaper(self._scorer.features)
        self._score_shape = memoised(self._shape_score)

    def score(self, lines: list[bytes]) -> list[Score | None]:
        """None for a blank line."""
        return list(map(self._score_shape, map(self.shaper.shape, lines)))

    def _shape_score(self, shape: bytes) -> Score | None:
        return self._scorer.score(line_features(shape, self._longest_ngram)) if shape else None


class Model:
    def __init__(self, weights: Weights) -> None:
        self.name = weights.name
        [self.min_confidence] = weights.numbers("min-confidence")
        self.commands = Scorer(weights, "commands")
        self.judge = Judge(weights)
        self._weights = weights
        self._lines: LineModel | None = None

    @property
    def lines(self) -> LineModel:
        """Unpacked on first use, which spares a silent command 6 ms."""
        if self._lines is None:
            self._lines = LineModel(self._weights)
        return self._lines


class Reading:
    """One run being read. Feed `streams`, call `advance` in spare moments, then `conclude`."""

    def __init__(
        self, model: Model, command: str | None, hide: Callable[[bytes], bool] | None = None
    ) -> None:
        self.streams = {name: Stream() for name in STREAMS}
        self._model = model
        self._hide = hide
        parts = split_command(encode(command or ""))
        kinds = [model.commands.score(command_features(part.words)) for part in parts]
        self._command_inputs = command_inputs(parts, kinds)
        self._tallies = {name: Tally(programs_of(parts)) for name in STREAMS}

    def advance(self) -> bool:
        """Score one slice of lines, and say whether there was one."""
        for name, stream in self.streams.items():
            if (taken := stream.take()) is None:
                continue
            first_number, lines = taken[0], list(map(visible, taken[1]))
            if self._hide:
                lines = [b"" if self._hide(line) else line for line in lines]
            self._tallies[name].add(first_number, lines, self._model.lines.score(lines))
            return True
        return False

    def conclude(self, exit_code: int | None, min_confidence: float | None = None) -> Result:
        for stream in self.streams.values():
            stream.close()
        while self.advance():
            pass
        output = output_inputs(*self._tallies.values())
        chances = self._model.judge.weigh(status_inputs(exit_code) | self._command_inputs | output)
        if min_confidence is None:
            min_confidence = self._model.min_confidence
        reason, probabilities = decide(chances, exit_code, min_confidence)
        evidence = choose_evidence(LABEL_OF[reason], reason, self._tallies)
        return build_result(reason, "model", evidence, self._model.name, probabilities)


def judge_run(
    model: Model,
    command: str | None,
    exit_code: int | None,
    stdout: str | bytes | None,
    stderr: str | bytes | None,
) -> Result:
    reading = Reading(model, command)
    for stream, output in zip(reading.streams.values(), (stdout, stderr), strict=True):
        stream.feed(encode(output) if isinstance(output, str) else output or b"")
    return reading.conclude(exit_code)


def encode(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def programs_of(parts: list[Part]) -> frozenset[bytes]:
    return frozenset(program_name(part.words[0]) for part in parts)


def decide(
    chances: dict[str, float], exit_code: int | None, min_confidence: float
) -> tuple[str, dict[str, float]]:
    """The reason, and the probability of each label."""
    probabilities = dict.fromkeys(LABELS, 0.0)
    for reason, chance in chances.items():
        probabilities[LABEL_OF[reason]] += chance
    likeliest = max(LABELS, key=probabilities.__getitem__)
    if not exit_code and (likeliest == "success" or 1 - probabilities["success"] < min_confidence):
        return "completed", probabilities
    label = max(LABELS[1:], key=probabilities.__getitem__)
    return max(REASONS[label], key=lambda reason: chances.get(reason, 0)), probabilities
