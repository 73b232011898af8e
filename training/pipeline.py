"""From a corpus to the bytes of a weights file."""

from functools import partial

from rich.console import Console
from rich.progress import Progress

from training.cases import cases_of
from training.command_scorer import train_command_scorer
from training.corpus import FOLDS, Corpus
from training.export import export
from training.judge import train_judge
from training.line_scorer import train_line_scorer


def train(corpus: Corpus, name: str) -> bytes:
    with Progress(console=Console(stderr=True)) as progress:
        stage = progress.add_task("Line scorer", total=FOLDS + 2)
        lines = train_line_scorer(corpus, partial(progress.advance, stage))
        stage = progress.add_task("Command scorer", total=1)
        commands = train_command_scorer(corpus)
        progress.advance(stage)
        folds = progress.track(range(FOLDS), description="Runs and their variations")
        cases = [case for fold in folds for case in cases_of(corpus, fold, lines, commands)]
        stage = progress.add_task("Judge", total=FOLDS + 1)
        judge = train_judge(cases, partial(progress.advance, stage))
    return export(name, lines, commands, judge)
