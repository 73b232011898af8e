"""Format 1, frozen. Users' weights files depend on every value here: never update one."""

import struct
import zlib

import pytest

from verdict_run import Verdict
from verdict_run.model.classify import programs_of
from verdict_run.model.features import command_features, line_features
from verdict_run.model.inputs import command_inputs, output_inputs, status_inputs
from verdict_run.model.shapes import Shaper
from verdict_run.model.shell import split_command
from verdict_run.model.tally import Tally

VOCABULARY = {zlib.crc32(word + b"\n") for word in b"error not found ok refus~ fail".split()}


def scorer_sections(name, feature):
    return {
        f"{name}.gaps": struct.pack("<I", zlib.crc32(feature)),
        f"{name}.counts": b"\x01",
        f"{name}.classes": b"\x00",
        f"{name}.values": b"\x64",
    }


def test_a_file_of_format_1_opens(tmp_path):
    sections = scorer_sections("lines", b"kaput\n") | scorer_sections("commands", b"program cat")
    sections |= {"hidden.values": struct.pack("2b", 100, -100), "output.values": b"\x00\x64"}
    packed = list(map(zlib.compress, sections.values()))
    header = (
        "name tiny 1\nmin-confidence 0.8\nngrams 1 2\nsome-later-field 7\n"
        "lines.classes crash\nlines.biases -5\nlines.step 0.1\n"
        "commands.classes show\ncommands.biases -5\ncommands.step 0.1\n"
        "judge.inputs any:crash kind:show\njudge.reasons completed crash\n"
        "hidden.steps 0.01 0.01\nhidden.biases 0\noutput.steps 0.1\noutput.biases 5 0\n"
        f"sections {' '.join(sections)}\nsizes {' '.join(str(len(s)) for s in packed)}\n\n"
    )
    payload = header.encode() + b"".join(packed)
    preamble = b"VERDICT\0" + struct.pack("<3I", 1, len(payload), zlib.crc32(payload))
    (tmp_path / "tiny.bin").write_bytes(preamble + payload)
    predict = Verdict(tmp_path / "tiny.bin").predict
    result = predict("./job", 0, "all is kaput\n")
    assert (result["reason"], result["confidence"], result["model"]) == ("crash", 0.9928, "tiny 1")
    assert predict("cat log", 0, "all is kaput\n")["label"] == "success"


@pytest.mark.parametrize(
    ("line", "shape", "digest"),
    [
        (
            "[10:20:30] src/a.c:4:0: error: NotFoundError refused",
            "<path> : # : <zero> : error : not _ found _ error refus~",
            111519405807,
        ),
        (
            "  ✗ FAIL test_x ../lib 3/5 0/5 5/5 1.5s ====",
            "<indent> ✗ FAIL <test> <local> <some> <none> <all> <decimal> ==",
            97680590100,
        ),
        (
            'HTTP/1.1 404 {"ok": false} --force a1b2c3d4 a.b.Fail x.py é #2',
            "HTTP #404 { ' ok ' : <word> } <flag> <hash> <dotted> fail <file> <word> <h> #",
            134993073508,
        ),
    ],
)
def test_shapes_and_their_features(line, shape, digest):
    made = Shaper(VOCABULARY).shape(line.encode())
    assert made.decode().split() == shape.split()
    assert sum(line_features(made, 3)) == digest


def test_command_features():
    parts = split_command(b"CI=1 ./bin/db -q --mode=ro 'SELECT 1' src/a_b.sql | tail -3")
    assert [sum(command_features(part.words)) for part in parts] == [40483866833, 14855161780]


def test_the_judges_inputs_keep_their_meaning():
    parts = split_command(b"make 2>/dev/null | tail || true")
    stdout, stderr = Tally(programs_of(parts)), Tally(programs_of(parts))
    stdout.add(1, [b"make: no", b"ok", b"x"], [(("fault", 0.9),), (("passed", 0.8),), ()])
    kinds = [(("build", 0.7),), (("show", 0.6),), (("glue", 0.9),)]
    inputs = status_inputs(2) | command_inputs(parts, kinds) | output_inputs(stdout, stderr)
    frozen = {
        "any:fault": 0.9,
        "any:passed": 0.8,
        "command:ends-showing": 0,
        "command:only-shows": 0,
        "command:parts": 0.549,
        "count:fault": 0.231,
        "count:passed": 0.231,
        "ending:fault": 0.6,
        "ending:passed": 0.64,
        "exit:nonzero": 1,
        "exit=2": 1,
        "fallback=true": 1,
        "filter=tail": 1,
        "first:fault": 1,
        "joint:or": 1,
        "joint:pipe": 1,
        "kind:build": 0.7,
        "kind:glue": 0.9,
        "lines": 0.277,
        "lines:few": 0.25,
        "own:fault": 0.9,
        "piped:show": 0.6,
        "redirect:stderr": 1,
        "share:fault": 0.333,
        "share:passed": 0.333,
        "since-done:fault": 0.9,
        "since-done:passed": 0.8,
        "since-passed:passed": 0.8,
        "sure:fault": 0.531,
        "sure:passed": 0.262,
    }
    assert {name: round(inputs[name], 3) for name in frozen} == frozen
