"""Make small mistakes in a project's source."""

import random
import re
from pathlib import Path

from training.recorder.sandbox import RecordingError

COMMENT = re.compile(r"\s*(?:#|//|/?\*|>>>|\.\.\.)")


def mutate(files: list[Path], edits: list[list[str]], count: int, dice: random.Random) -> None:
    texts = {path: path.read_text("utf-8", "surrogateescape").split("\n") for path in files}
    places = [
        (path, number, pattern, replacement)
        for path, lines in texts.items()
        for number, line in enumerate(lines)
        for pattern, replacement in edits
        if re.search(pattern, line) and not COMMENT.match(line)
    ]
    if not places:
        raise RecordingError("nothing to edit")
    for path, number, pattern, replacement in dice.sample(places, min(count, len(places))):
        texts[path][number] = re.sub(pattern, replacement, texts[path][number], count=1)
        path.write_text("\n".join(texts[path]), "utf-8", "surrogateescape")
