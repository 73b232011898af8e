"""Choose the lines that decided a verdict, and make them safe to quote."""

from __future__ import annotations

from verdict_run.model.stream import decode
from verdict_run.model.tally import EVIDENCE_LINES, SURE, Tally
from verdict_run.text import CONTROLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from verdict_run.result import Evidence

MAX_TEXT_CHARS = 500
FAINTEST_CAUSE = 0.15
SECRETS = (
    r"(://[^\s/:@]*:)(?![0-9]+/)\S+(?=@)|(\bbearer +)(?!(?:token|realm|error|auth)\b)[\w.~+/=-]+"
)


def mask_secrets(text: str) -> str:
    if "@" not in text and "bearer" not in text.lower():
        return text
    import re

    return re.sub(SECRETS, r"\1\2***", text, flags=re.IGNORECASE | re.ASCII)


def quote(stream: str, number: int, line: bytes) -> Evidence:
    # Masking comes before the last cut, which could leave half a password unrecognised.
    text = decode(line.strip()[: 16 * MAX_TEXT_CHARS]).translate(CONTROLS)
    return {"stream": stream, "line": number, "text": mask_secrets(text)[:MAX_TEXT_CHARS]}


def choose_evidence(label: str, reason: str, tallies: dict[str, Tally]) -> list[Evidence]:
    """The cause first, then other lines of its kind, then the wrap-up."""
    if label == "success":
        wanted = [("passed", SURE), ("done", SURE)]
    elif label == "unknown":
        wanted = [(reason, FAINTEST_CAUSE), ("unproven", SURE)]
    else:
        wanted = [(reason, FAINTEST_CAUSE), ("fault", FAINTEST_CAUSE), ("wrapup", SURE)]
    chosen: dict[tuple[str, int], bytes] = {}
    for name, faintest in wanted:
        witnesses = [
            (strength, stream, number, text)
            for stream, tally in tallies.items()
            for strength, number, text, _ in tally.witnesses.get(name, ())
            if strength >= faintest
        ]
        for _, stream, number, text in sorted(witnesses, key=lambda witness: -witness[0]):
            chosen.setdefault((stream, number), text)
    return [quote(*place, text) for place, text in list(chosen.items())[:EVIDENCE_LINES]]
