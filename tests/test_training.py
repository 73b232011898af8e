"""The data, the shipped model's limits, and teaching."""

import json
import re
import sys
from pathlib import Path

import pytest

from training.corpus import DATA, held_out_tools, load_corpus
from training.evaluate import evaluate
from training.recorder.sandbox import Outcome, RecordingError
from training.recorder.scrub import scrub
from training.recorder.trace import build_trace
from verdict_run import Verdict

ROOT = Path(__file__).parents[1]
TRAIN = (sys.executable, str(ROOT / "training/train.py"))
IN_HOUSE = '#!/bin/sh\necho "quill sync, batch $2"\necho "ledger state: $1"\n'


@pytest.fixture(scope="module")
def corpus():
    return load_corpus()


def test_the_model_and_the_data_stay_small():
    assert (ROOT / "weights/verdict-q8.bin").stat().st_size <= 256_000
    assert sum(path.stat().st_size for path in DATA.rglob("*")) <= 25_000_000


def test_no_held_out_tool_or_project_is_trained_on(corpus):
    assert held_out_tools(DATA).isdisjoint(run.tool for run in corpus.runs)
    unseen_projects = {
        t["project"] for t in corpus.held_out if t["tool"] not in held_out_tools(DATA)
    }
    assert unseen_projects
    assert unseen_projects.isdisjoint(run.group for run in corpus.runs if run.source == "project")


def test_the_stored_results_are_those_of_the_shipped_model(corpus):
    stored = json.loads((ROOT / "bench/results.json").read_text())
    measured = evaluate(Verdict(), corpus.held_out)
    for part in ("model", "evidence", "confusion"):
        assert measured[part] == stored[part]
    assert measured["evidence"]["first_line"] >= 0.85


def test_scrubbing_hides_the_machine_and_addresses():
    log = f"{Path.home()}/.cache/x /scratch/7/a.py https://pypi.mirror.test/simple ops@corp.net"
    clean = "/home/dev/.cache/x /home/dev/a.py https://packages.example.org/simple dev@example.org"
    assert scrub(log, {"/scratch/7": "/home/dev"}) == clean


@pytest.mark.parametrize(("reason", "cause"), [("completed", None), ("network", "refused")])
def test_a_run_that_did_not_go_as_described_is_not_stored(reason, cause):
    run = {
        "id": "a-1",
        "tool": "t",
        "kind": "test",
        "command": "t",
        "reason": reason,
        "cause": cause,
    }
    with pytest.raises(RecordingError):
        build_trace(run, Outcome(1, "1 failed\n", ""))


def test_a_user_can_teach_it_a_tool(shell):
    shell.write("quill", IN_HOUSE)
    assert shell.judged("./quill", "wonky", "1")["label"] == "success"
    traces = [
        shell.judged("./quill", state, str(batch)) | {"label": label}
        for batch in range(3)
        for state, label in (("wonky", "failure"), ("plumb", "success"))
    ]
    shell.write("my.jsonl", "".join(json.dumps(trace) + "\n" for trace in traces))
    trained = shell.run(*TRAIN, "--extra", "my.jsonl", "--out", "my.bin", "--share", "0.1")
    assert trained.returncode == 0, trained.stderr
    assert shell.judged("--weights", "my.bin", "./quill", "wonky", "77")["label"] == "failure"
    assert shell.judged("--weights", "my.bin", "./quill", "plumb", "77")["label"] == "success"


@pytest.mark.parametrize(
    ("trace", "arguments", "cause"),
    [
        ('{"stdout": "", "label": "bad"}', "--out my.bin", "my.jsonl: line 1: label"),
        ('{"exit_code": 1, "label": "success"}', "--out my.bin", "never a success"),
        ('{"stdout": "", "label": "success"}', "--out gone/my.bin", "cannot write"),
        ('{"stdout": "", "label": "success"}', "", "need --out"),
    ],
)
def test_bad_teaching_input_is_refused_at_once(shell, trace, arguments, cause):
    shell.write("my.jsonl", trace)
    done = shell.run(*TRAIN, "--extra", "my.jsonl", *arguments.split())
    assert done.returncode == 125
    assert re.fullmatch(f"train: .*{cause}.*\n", done.stderr)
