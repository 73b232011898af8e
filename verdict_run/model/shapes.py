"""Reduce a line to its shape: the words that the model knows, and placeholders for the rest.

A shape is tokens, each ended by a newline. Lines that differ only in names, paths and numbers
share one, so a long log has few to score.
"""

from __future__ import annotations

from itertools import groupby
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterator

LINE_HEAD_BYTES = 900
LINE_TAIL_BYTES = 200
MOST_TIMESTAMPS = 4
STEM_LETTERS = 5
MEMO_ENTRIES = 30_000

DIGITS = b"0123456789"
LOWER = b"abcdefghijklmnopqrstuvwxyz"
NON_ASCII = bytes(range(128, 256))
# HTTP statuses and the exit statuses that shells give a meaning.
TELLING_NUMBERS = frozenset(
    b"100 124 126 127 130 137 139 143 200 201 202 204 301 302 304 400 401 403 404 405 407 408 409"
    b" 410 413 415 422 429 500 501 502 503 504".split()
)
TIME = b"<time>\n"
SYMBOL_LENGTHS = {0xE2: 3, 0xEF: 3, 0xF0: 4}
TIMES_SIGN = "×".encode()


def byte_classes(**members: bytes) -> bytes:
    """A `translate` table that turns each byte into its class's letter, or a full stop."""
    table = bytearray(b"." * 256)
    for letter, group in members.items():
        for byte in group:
            table[byte] = ord(letter)
    return bytes(table)


IN_NAME = byte_classes(n=DIGITS + LOWER + LOWER.upper() + NON_ASCII + b"_./\\-")
SPELLING = byte_classes(d=DIGITS, a=LOWER + LOWER.upper() + NON_ASCII)
CASE = byte_classes(a=LOWER, A=LOWER.upper())


def runs(text: bytes, classes: bytes) -> Iterator[tuple[str, bytes]]:
    start = 0
    for letter, group in groupby(text.translate(classes)):
        end = start + len(list(group))
        yield chr(letter), text[start:end]
        start = end


def is_time(word: bytes) -> bool:
    if not word.lstrip(b"[")[:1].isdigit() or word.strip(DIGITS + b"-:.,/+TZ[]"):
        return False
    clock = word.rstrip(b":").count(b":") >= 2 and len(word) >= 8
    return clock or (word.count(b"-") == 2 and len(word) >= 10)


def number_token(digits: bytes) -> bytes:
    if digits in TELLING_NUMBERS:
        return b"#" + digits
    return b"#" if digits.strip(b"0") else b"<zero>"


def fraction_token(part: bytes, whole: bytes) -> bytes:
    if part == b"0":
        return b"<none>"
    return b"<all>" if part == whole else b"<some>"


def punctuation_tokens(marks: bytes) -> list[bytes]:
    """A mark, or a doubled one for a row of it. `#` is taken by numbers."""
    rows = (bytes(row)[:2] for byte, row in groupby(marks) if byte > 0x20)
    return [row.replace(b"#", b"<h>").replace(b"`", b"'").replace(b'"', b"'") for row in rows]


def split_camel_case(letters: bytes) -> list[bytes]:
    cases = letters.translate(CASE).replace(b"aA", b"a A").replace(b"AAa", b"A Aa")
    words, start = [], 0
    for case_run in cases.split():
        words.append(letters[start : start + len(case_run)])
        start += len(case_run)
    return words


class Memo(dict[bytes, bytes]):
    def __init__(self, compute: Callable[[bytes], bytes]) -> None:
        self._compute = compute

    def __missing__(self, key: bytes) -> bytes:
        if len(self) > MEMO_ENTRIES:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class Shaper:
    def __init__(self, vocabulary: Container[int]) -> None:
        """`vocabulary` holds the hash of each known word and stem, as a token."""
        self._vocabulary = vocabulary
        self._shape_word = Memo(self._word_shape).__getitem__
        self._shape_name = Memo(lambda name: join(self._name_tokens(name))).__getitem__

    def shape(self, line: bytes) -> bytes:
        """Empty for a blank line. Timestamps in front count for nothing."""
        words = line.split(None, MOST_TIMESTAMPS)[:MOST_TIMESTAMPS]
        for word in words:
            if not (0x30 <= word[0] <= 0x5B and is_time(word)):
                break
            line = line[line.find(word) + len(word) + 1 :]
        if len(line) > LINE_HEAD_BYTES + LINE_TAIL_BYTES:
            line = line[:LINE_HEAD_BYTES] + b" " + line[-LINE_TAIL_BYTES:]
        shape = b"".join(map(self._shape_word, line.split()))
        return b"<indent>\n" + shape if shape and line.startswith((b"  ", b"\t")) else shape

    def _word_shape(self, word: bytes) -> bytes:
        if word.isalnum():
            return self._shape_name(word)
        if not word.isascii():
            word = word.replace(TIMES_SIGN, "✗".encode())
            for at, byte in enumerate(word):
                if byte in SYMBOL_LENGTHS and word[at + 1 : at + 2] >= b"\x80":
                    return self._shape_around_symbol(word, at, SYMBOL_LENGTHS[byte])
        if is_time(word):
            return TIME
        return b"".join(
            self._shape_name(run) if kind == "n" else join(punctuation_tokens(run))
            for kind, run in runs(word, IN_NAME)
        )

    def _shape_around_symbol(self, word: bytes, at: int, length: int) -> bytes:
        symbol, rest = word[at : at + length], word[at + length :]
        while rest.startswith(symbol):
            rest = rest[length:]
        # Variation selectors and byte-order marks start with 0xEF, and mean nothing.
        token = b"" if symbol[0] == 0xEF else symbol + b"\n"
        return self._shape_word(word[:at]) + token + self._shape_word(rest[:60])

    def _name_tokens(self, name: bytes) -> list[bytes]:
        if name.isalpha():
            return self._letter_tokens(name)
        if name.isdigit():
            return [number_token(name)]
        core = name.rstrip(b".")
        return self._compound_tokens(core) + punctuation_tokens(name[len(core) :])

    def _compound_tokens(self, name: bytes) -> list[bytes]:
        before, _, after = name.partition(b"/")
        if before.isdigit() and after.isdigit():
            return [fraction_token(before, after)]
        if before == b"HTTP":
            return [b"HTTP"]
        if not name.strip(b"_./\\-"):
            return punctuation_tokens(name)
        if b"/" in name or b"\\" in name:
            # A missing `./cart` is the project's own fault; a missing `lib/cart` may not be.
            return [b"<local>" if name.startswith((b"./", b"../")) else b"<path>"]
        if name.lstrip(b"-")[:1].isalpha() and name.startswith(b"-"):
            return [b"<flag>"]
        if name.startswith((b"test_", b"Test_")):
            return [b"<test>"]
        if len(name) >= 7 and not name.strip(DIGITS + b"abcdef-"):
            return [b"<hash>"]
        stem, dot, last = name.rpartition(b".")
        if dot and not stem.endswith(b"."):
            if last[:1].isdigit():
                return [b"<decimal>"]
            if len(last) <= 4 and last.islower():
                return [b"<file>"]
            return [b"<dotted>", *self._name_tokens(last)]
        tokens = []
        for kind, run in runs(name, SPELLING):
            if kind == "a":
                tokens += self._letter_tokens(run)
            else:
                tokens += [number_token(run)] if kind == "d" else punctuation_tokens(run)
        return tokens

    def _letter_tokens(self, letters: bytes) -> list[bytes]:
        if letters.islower() or letters.istitle() or letters.isupper() or not letters.isascii():
            return [self._word_token(letters)]
        first, *others = split_camel_case(letters)
        if first in (b"Test", b"test"):
            return [b"<test>"]
        tokens = [self._word_token(first)]
        for word in others:
            tokens += (b"_", self._word_token(word))
        return tokens

    def _word_token(self, word: bytes) -> bytes:
        """Capitals are kept, since `FAIL` says more than `fail`."""
        if not word.isascii():
            return b"<word>"
        token = self.known_form(word.lower())
        return token.upper() if word.isupper() else token

    def known_form(self, word: bytes) -> bytes:
        if crc32(word + b"\n") in self._vocabulary:
            return word
        stem = word[:STEM_LETTERS] + b"~"
        return stem if crc32(stem + b"\n") in self._vocabulary else b"<word>"


def join(tokens: list[bytes]) -> bytes:
    return b"\n".join(tokens) + b"\n" if tokens else b""
