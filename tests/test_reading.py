"""How streams become lines and evidence, however they arrive."""

import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from verdict_run.model.classify import Model, Reading
from verdict_run.model.evidence import quote
from verdict_run.model.shell import split_command
from verdict_run.model.stream import HEAD_BYTES, TAIL_BYTES, Stream
from verdict_run.model.weights import read_weights

MODEL = Model(read_weights(None))
CAUSE = b"ModuleNotFoundError: No module named 'yaml'"
PIECES = (
    CAUSE,
    b"3 passed",
    b"FAIL",
    "✗ é".encode(),
    b"\n",
    b"\r\n",
    b"\r",
    b"\x1b[31m",
    b"\xff\xfe",
)
outputs = st.lists(st.sampled_from(PIECES) | st.binary(max_size=9), max_size=30).map(b"".join)


@given(outputs, outputs, st.randoms(use_true_random=False), st.sampled_from([None, 0, 1]))
def test_the_verdict_does_not_depend_on_chunks_or_timing(predict, out, err, random, exit_code):
    reading, left = Reading(MODEL, "make test"), {"stdout": out, "stderr": err}
    while any(left.values()):
        name, size = random.choice([name for name in left if left[name]]), random.randint(1, 20)
        reading.streams[name].feed(left[name][:size])
        left[name] = left[name][size:]
        if random.random() < 0.5:
            reading.advance()
    result = reading.conclude(exit_code)
    assert result == predict("make test", exit_code, out, err)
    assert not (exit_code and result["label"] == "success")


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(outputs, outputs, st.sampled_from([0, 1]), st.integers(1, 50))
def test_vrun_and_verdict_agree(shell, out, err, exit_code, size):
    shell.write("out", out)
    shell.write("err", err)
    shell.write("job", f"#!/bin/sh\ndd bs={size} <out 2>/dev/null; cat err >&2; exit {exit_code}\n")
    ran = shell.judged("./job")
    arguments = f"--command ./job --exit-code {exit_code} --stdout out --stderr err"
    _, [told] = shell.verdicts(*arguments.split())
    assert told == {field: ran[field] for field in told}


@given(st.text(max_size=60) | st.text("'\"\\|&;()<#= \nshc-", max_size=30))
def test_any_command_line_gets_a_verdict(predict, command):
    assert predict(command, 1)["label"] != "success"


def lines_of(data, chunk):
    stream, lines = Stream(), []
    for start in range(0, len(data), chunk):
        stream.feed(data[start : start + chunk])
    stream.close()
    while taken := stream.take():
        lines += enumerate(taken[1], taken[0])
    return lines


@pytest.mark.parametrize("beyond", [-1, 0, 1, 3_000_000])
def test_head_and_tail_keep_their_line_numbers(beyond):
    data = b"".join(b"%0999d\n" % number for number in range(1, 9000))
    data = data[: HEAD_BYTES + TAIL_BYTES + beyond]
    lines = lines_of(data, 65536)
    assert lines == lines_of(data, 999_983) == lines_of(data, len(data))
    whole = [(number, int(line)) for number, line in lines if len(line) == 999]
    assert all(number == written for number, written in whole[:-1])
    assert sum(len(line) + 1 for _, line in lines) >= min(len(data), HEAD_BYTES + TAIL_BYTES)


@pytest.mark.parametrize("lines_before", [HEAD_BYTES // 100 - 2, 70_000])
def test_one_line_decides_a_long_log(predict, lines_before):
    filler = b"compiling module".ljust(99) + b"\n"
    log = filler * lines_before + CAUSE + b"\n" + filler * (80_000 - lines_before)
    assert predict("./build.sh", 1, log)["evidence"][0]["line"] == lines_before + 1


@pytest.mark.parametrize("chunk", [b"x" * 65536, b"xxxxxxx\n" * 8192], ids=["one line", "many"])
def test_a_stream_holds_a_bounded_part(chunk):
    tracemalloc.start()
    stream = Stream()
    for _ in range(1000):
        stream.feed(bytes(bytearray(chunk)))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 2 * (HEAD_BYTES + TAIL_BYTES)


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("fatal: https://ci:s3/cr@t@git.example.org/a", "fatal: https://ci:***@git.example.org/a"),
        ("redis://:hunter2@localhost:6379 refused", "redis://:***@localhost:6379 refused"),
        ("Authorization: Bearer eyJ0.e30-x_9=", "Authorization: Bearer ***"),
        ("authorization: bearer abcdef failed", "authorization: bearer *** failed"),
        ("missing bearer token", "missing bearer token"),
        ("http://localhost:8080/@scope/name", "http://localhost:8080/@scope/name"),
        ("x" * 480 + " https://ci:" + "p" * 40 + "@h", "x" * 480 + " https://ci:***@h"),
        ("y" * 900, "y" * 500),
    ],
)
def test_evidence_is_masked_and_cut(line, quoted):
    assert quote("stdout", 1, line.encode())["text"] == quoted


@pytest.mark.parametrize(
    ("line", "programs"),
    [
        ("cd a && CI=1 timeout 5 pytest 2>&1 | tail -3", "cd pytest tail"),
        ("bash -lc 'make; echo \"a | b\"'", "make echo"),
        ("python - <<'END'\nimport a; b\nEND\nls", "python ls"),
        ("for f in *; do cat $f; done # | wc", "cat"),
        ("git commit -m 'fix && test'", "git"),
    ],
)
def test_a_command_line_splits_into_its_programs(line, programs):
    assert b" ".join(part.words[0] for part in split_command(line.encode())).decode() == programs
