"""Turn runs into the judge's inputs, always with scores from scorers that have not seen them."""

from dataclasses import dataclass

from training.command_scorer import CommandScorer
from training.compositions import compositions
from training.corpus import Corpus, Run
from training.line_scorer import LineScorer
from training.stock import Stock
from training.variations import variations
from verdict_run.model.classify import encode, programs_of
from verdict_run.model.inputs import Inputs, command_inputs, output_inputs, status_inputs
from verdict_run.model.shell import split_command
from verdict_run.model.tally import Tally


@dataclass
class Case:
    inputs: Inputs
    reason: str
    source: str
    fold: int
    exit_code: int | None
    # As recorded or written, not a variation.
    original: bool


def case_of(run: Run, lines: LineScorer, commands: CommandScorer, original: bool) -> Case:
    fold = run.fold
    parts = split_command(encode(run.command or ""))
    kinds = [commands.unseen_score(part, fold) for part in parts]
    scores = lines.unseen_scores[fold]
    if run.source == "extra":
        scores = lines.taught_scores
    tallies = Tally(programs_of(parts)), Tally(programs_of(parts))
    for tally, stream in zip(tallies, (run.stdout, run.stderr), strict=True):
        texts = [line.text for line in stream]
        tally.add(1, texts, [scores[lines.shape_of[text]] for text in texts])
    inputs = status_inputs(run.exit_code) | command_inputs(parts, kinds) | output_inputs(*tallies)
    return Case(inputs, run.reason, run.source, fold, run.exit_code, original)


def cases_of(corpus: Corpus, fold: int, lines: LineScorer, commands: CommandScorer) -> list[Case]:
    stock = Stock(corpus, fold)
    made = (*variations(stock), *compositions(stock))
    originals = [case_of(run, lines, commands, True) for run in stock.runs]
    return originals + [case_of(run, lines, commands, False) for run in made]
