"""What one stream's lines have said so far, in a size that does not grow with the stream."""

from __future__ import annotations

from verdict_run.model.scorer import Score

SURE = 0.5
# Lines at least this strong count alike as evidence, so that the earliest comes first.
CONVINCING = 0.7
EVIDENCE_LINES = 5
RECENT_LINES = 24
OWN_NAME_BYTES = 40

Witness = tuple[float, int, bytes]  # strength, line number, text


class Tally:
    def __init__(self, programs: frozenset[bytes]) -> None:
        self._programs = programs
        self.lines = 0
        self.strongest: dict[str, float] = {}
        self.counts: dict[str, int] = {}
        self.first_seen: dict[str, int] = {}
        # The strongest since the last line of that class, which may have settled the matter.
        self.since: dict[str, dict[str, float]] = {"passed": {}, "done": {}}
        # Lines such as `cat: no such file`, which the command itself said rather than showed.
        self.own: dict[str, float] = {}
        self.recent: list[tuple[int, Score]] = []
        self.witnesses: dict[str, list[Witness]] = {}

    def add(self, score: Score, number: int, text: bytes) -> None:
        """Count a line that is not blank."""
        self.lines += 1
        if not score:
            return
        self.recent.append((self.lines, score))
        del self.recent[:-RECENT_LINES]
        speaker = text[:OWN_NAME_BYTES].partition(b": ")[0].rpartition(b" ")[2]
        is_own = speaker.rpartition(b"/")[2] in self._programs
        for name, chance in score:
            if chance > SURE:
                self.counts[name] = self.counts.get(name, 0) + 1
                self.first_seen.setdefault(name, self.lines)
                if name in self.since:
                    self.since[name].clear()
            for strongest in (self.strongest, *self.since.values()):
                if chance > strongest.get(name, 0):
                    strongest[name] = chance
            if is_own and chance > self.own.get(name, 0):
                self.own[name] = chance
            self._remember(name, min(chance, CONVINCING), number, text)

    def _remember(self, name: str, strength: float, number: int, text: bytes) -> None:
        kept = self.witnesses.setdefault(name, [])
        if len(kept) == EVIDENCE_LINES and strength <= kept[-1][0]:
            return
        if all(text != seen for _, _, seen in kept):
            kept.append((strength, number, text))
            kept.sort(key=lambda witness: -witness[0])
            del kept[EVIDENCE_LINES:]
