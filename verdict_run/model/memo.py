"""A bounded cache. `functools` takes 3 ms to load, and a hit here runs no Python code."""

from __future__ import annotations

MOST_ENTRIES = 40_000

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Value = TypeVar("Value")


def memoised(compute: Callable[[bytes], Value]) -> Callable[[bytes], Value]:
    class Memo(dict[bytes, "Value"]):
        def __missing__(self, key: bytes) -> Value:
            if len(self) > MOST_ENTRIES:
                self.clear()
            value = self[key] = compute(key)
            return value

    return Memo().__getitem__
