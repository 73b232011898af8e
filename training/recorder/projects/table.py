"""Read `data/projects/ECOSYSTEM.toml`: pinned projects, their steps and the ways to break them."""

import random
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


@dataclass
class Break:
    """A change that spoils a step which passed, and so gives the run a known label."""

    name: str
    reason: str
    cause: str
    before: str = ""
    # Pairs of regex and replacement, applied at a few random places in the project's source.
    edit: list[list[str]] = field(default_factory=list)
    # Run one of these in place of the step's own commands.
    commands: list[str] = field(default_factory=list)
    kind: str = ""
    signal: str = ""
    always: bool = False


@dataclass
class Step:
    name: str
    tool: str
    kind: str
    commands: list[str]
    # How many of the commands each project runs, and the share of projects that take the step.
    forms: int = 1
    share: float = 1.0
    before: str = ""
    # Regexes: the line that shows that the work was done, and a linter's complaints.
    proof: str = ""
    finding: str = ""
    breaks: list[Break] = field(default_factory=list)


@dataclass
class Project:
    name: str
    # What the registry calls it.
    package: str
    version: str
    ecosystem: str
    registry: str
    # A glob for the code under test.
    source: str
    # Shell: `download` has the network, `setup` runs once and `before` ahead of every command.
    download: str
    setup: str
    before: str
    steps: list[Step]


def fill(template: Any, values: dict[str, Any], dice: random.Random) -> Any:
    """Replace each `<key>` in nested text. A list of values stands for any one of them."""

    def value_of(placeholder: re.Match[str]) -> str:
        value = values.get(placeholder[1], placeholder[0])
        return str(dice.choice(value) if isinstance(value, list) else value)

    if isinstance(template, dict):
        return {key: fill(item, values, dice) for key, item in template.items()}
    if isinstance(template, list):
        return [fill(item, values, dice) for item in template]
    if isinstance(template, str):
        # Twice, since a default may be written in terms of the project's name.
        return re.sub(r"<(\w+)>", value_of, re.sub(r"<(\w+)>", value_of, template))
    return template


def read_project(name: str, ecosystem: str, table: dict[str, Any]) -> Project:
    values = {"name": name, "package": name, "download": "", "setup": "", "before": ""}
    values |= table["defaults"] | table["projects"][name]
    dice = random.Random(name)
    steps = []
    for step_name in values["steps"]:
        step = fill(table["step"][step_name], values, dice)
        breaks = [Break(key, **described) for key, described in step.pop("break", {}).items()]
        steps.append(Step(step_name, **step, breaks=breaks))
    keys = ("package", "version", "registry", "source", "download", "setup", "before")
    settings = {key: fill(values[key], values, dice) for key in keys}
    return Project(name=name, ecosystem=ecosystem, steps=steps, **settings)


def read_table(path: Path) -> tuple[dict[str, list[str]], list[Project]]:
    """Return the tools to install and the projects."""
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    return table["needs"], [read_project(name, path.stem, table) for name in table["projects"]]
