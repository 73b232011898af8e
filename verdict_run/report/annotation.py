"""A verdict as a GitHub Actions annotation."""

from __future__ import annotations

from verdict_run.text import inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from verdict_run.result import Result

MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
PROPERTY_ESCAPES = MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})
# With five lines of evidence, this keeps a message under the runner's 4,096 characters.
SHOWN_COMMAND_CHARS = 200


def annotation(result: Result, command: str, *, fails_step: bool) -> str:
    verdict = f"{result['label']} ({result['reason']})"
    lines = [f"{verdict}: {inert(command[:SHOWN_COMMAND_CHARS])}"]
    lines += [f"{e['stream']}:{e['line']} | {inert(e['text'])}" for e in result["evidence"]]
    title = f"vrun: {verdict}".translate(PROPERTY_ESCAPES)
    message = "\n".join(lines).translate(MESSAGE_ESCAPES)
    return f"::{'error' if fails_step else 'warning'} title={title}::{message}\n"
