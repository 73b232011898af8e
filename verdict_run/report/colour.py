"""Colour for the summary on a terminal."""

from rich.color import ColorSystem
from rich.style import Style


def render_in_colour(lines: list[list[tuple[str, str]]]) -> str:
    # Styles alone suffice, and load in half the time of a Console. No text is read as markup.
    return "".join(
        "".join(Style.parse(s).render(text, color_system=ColorSystem.STANDARD) for text, s in line)
        + "\n"
        for line in lines
    )
