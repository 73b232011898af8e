"""The result's type. `typing` is slow to load, so only type checkers import this module."""

from typing import TypedDict


class Evidence(TypedDict):
    stream: str
    line: int
    text: str


class Result(TypedDict):
    schema: int
    label: str
    reason: str
    confidence: float
    probabilities: dict[str, float]
    retryable: bool
    advisory: bool
    decided_by: str
    evidence: list[Evidence]
    model: str
