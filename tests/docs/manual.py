"""The manual's pages, and the code blocks in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"(?ms)^```\w*\n(.*?)^```$")


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def section(name, heading):
    """The text under a heading, down to the next heading of its level or above."""
    text = page(name)
    without_code = FENCED.sub(lambda block: " " * len(block[0]), text)
    start = re.search(rf"(?m)^(#+) {re.escape(heading)}$", without_code)
    assert start, f"docs/{name}.md has no heading {heading!r}"
    end = re.compile(rf"(?m)^#{{1,{len(start[1])}}} |\Z").search(without_code, start.end())
    return text[start.end() : end.start()]


def example(name, heading, place=0):
    return FENCED.findall(section(name, heading))[place]
