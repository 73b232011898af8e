"""Keep other programs' text from acting as anything but text."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# C0 and C1 controls but the tab, line separators, bidirectional overrides and the BOM.
CONTROLS = dict.fromkeys(
    (*range(9), *range(10, 32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
    + (0xFEFF,)
)


def inert(text: str) -> str:
    """Text that neither a terminal nor a CI runner will act on, behind any prefix."""
    return text.translate(CONTROLS).replace("##[", "## [").replace("##vso[", "## vso[")


def shell_join(arguments: Sequence[str]) -> str:
    """As `shlex.join`, which would load `re`."""
    words = [os.fsencode(argument).decode("utf-8", "replace") for argument in arguments]
    return " ".join(
        word
        if word and all(char.isalnum() or char in "@%+=:,./-_" for char in word)
        else "'" + word.replace("'", "'\\''") + "'"
        for word in words
    )
