"""Judge one run under the user's policy, in this order: ignore, rules, model, expect."""

from __future__ import annotations

import sys

from verdict_run.errors import UserError, cannot
from verdict_run.labels import build_result
from verdict_run.model.classify import STREAMS, Model, Reading
from verdict_run.model.evidence import quote
from verdict_run.model.stream import Stream, decode, visible
from verdict_run.policy import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    from verdict_run.result import Evidence, Result


class Hearing:
    def __init__(self, model: Model, policy: Policy, command: str | None) -> None:
        self._model = model
        self._policy = policy
        rules = [r for r in policy.rules if not r.command or r.command.search(command or "")]
        self._rules = [rule for rule in rules if rule.reason]
        self._ignored = [rule.match for rule in rules if rule.match and not rule.reason]
        self._sought = {p for p in (*(rule.match for rule in self._rules), policy.expect) if p}
        self._found: dict[re.Pattern[str], dict[str, Evidence]] = {}
        # The model skips the middle of a huge stream, but the user's patterns see every line.
        self._searched = {name: Stream(sys.maxsize) for name in STREAMS if self._sought}
        self._reading = Reading(model, command, self._is_ignored if self._ignored else None)
        self.advance = self._reading.advance

    def feed(self, stream: str, data: bytes) -> None:
        self._reading.streams[stream].feed(data)
        if self._searched:
            self._searched[stream].feed(data)
            self._search(stream)

    def feed_file(self, stream: str, path: str) -> None:
        """`-` is stdin."""
        try:
            with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
                while data := file.read(1 << 20):
                    self.feed(stream, data)
        except OSError as error:
            raise cannot("read", "stdin" if path == "-" else path, error) from None
        except ValueError as error:
            raise UserError(f"cannot read {path!r}: {error}") from None

    def conclude(self, exit_code: int | None) -> Result:
        for name, stream in self._searched.items():
            stream.close()
            self._search(name)
        result = self._apply_rules(exit_code)
        result = result or self._reading.conclude(exit_code, self._policy.min_confidence)
        expected = self._policy.expect
        if result["label"] == "success" and expected and expected not in self._found:
            return build_result("no_evidence", "rule", [], self._model.name)
        return result

    def _apply_rules(self, exit_code: int | None) -> Result | None:
        for rule in self._rules:
            if rule.reason is None or (exit_code and rule.reason == "completed"):
                continue
            found = self._found.get(rule.match, {}) if rule.match else {}
            if found or not rule.match:
                evidence = [found[name] for name in STREAMS if name in found]
                return build_result(rule.reason, "rule", evidence, self._model.name)
        return None

    def _is_ignored(self, line: bytes) -> bool:
        text = decode(line)
        return any(pattern.search(text) for pattern in self._ignored)

    def _search(self, stream: str) -> None:
        while taken := self._searched[stream].take():
            first_number, lines = taken
            texts = [decode(visible(line)) for line in lines]
            for pattern in self._sought:
                if stream in self._found.get(pattern, ()):
                    continue
                for place, text in enumerate(texts):
                    if pattern.search(text) and not self._is_ignored(line := visible(lines[place])):
                        evidence = quote(stream, first_number + place, line)
                        self._found.setdefault(pattern, {})[stream] = evidence
                        break
