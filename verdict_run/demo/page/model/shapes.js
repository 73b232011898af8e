// Reduce a line to its shape: the words that the model knows, and placeholders for the rest.

import {
  bytes,
  count,
  crc32,
  first_word,
  groupby,
  isalnum,
  isalpha,
  isascii,
  isdigit,
  islower,
  istitle,
  isupper,
  lower,
  lstrip,
  partition,
  range,
  rpartition,
  rstrip,
  split,
  startswith,
  strip,
  translate,
  upper,
  utf8,
} from "./builtins.js";

const LINE_HEAD_BYTES = 900;
const LINE_TAIL_BYTES = 200;
export const STEM_LETTERS = 5;
export const MEMO_ENTRIES = 30_000;

const DIGITS = "0123456789";
const LOWER = "abcdefghijklmnopqrstuvwxyz";
const NON_ASCII = bytes(range(128, 256));
const TELLING_NUMBERS = new Set(
  split(`100 124 126 127 130 137 139 143 200 201 202 204 301 302 304 400 401 403 404 405 407 408 409
    410 413 415 422 429 500 501 502 503 504`),
);
const TIME = "<time>\n";
const SYMBOL_LENGTHS = { 0xe2: 3, 0xef: 3, 0xf0: 4 };
const TIMES_SIGN = utf8("×");

export function byte_classes(members) {
  const table = Array(256).fill(".");
  for (const [letter, group] of Object.entries(members)) {
    for (const byte of group) table[byte.charCodeAt(0)] = letter;
  }
  return table;
}

const IN_NAME = byte_classes({ n: DIGITS + LOWER + upper(LOWER) + NON_ASCII + "_./\\-" });
const SPELLING = byte_classes({ d: DIGITS, a: LOWER + upper(LOWER) + NON_ASCII });
const CASE = byte_classes({ a: LOWER, A: upper(LOWER) });

export function runs(text, classes) {
  let start = 0;
  return groupby(translate(text, classes)).map((group) => {
    const run = text.slice(start, start + group.length);
    start += group.length;
    return [group[0], run];
  });
}

function is_time(word) {
  if (!isdigit(lstrip(word, "[").slice(0, 1)) || strip(word, DIGITS + "-:.,/+TZ[]")) return false;
  const clock = count(rstrip(word, ":"), ":") >= 2 && word.length >= 8;
  return clock || (count(word, "-") === 2 && word.length >= 10);
}

function number_token(digits) {
  if (TELLING_NUMBERS.has(digits)) return "#" + digits;
  return strip(digits, "0") ? "#" : "<zero>";
}

function fraction_token(part, whole) {
  if (part === "0") return "<none>";
  return part === whole ? "<all>" : "<some>";
}

function punctuation_tokens(marks) {
  const rows = groupby(marks)
    .filter((row) => row.charCodeAt(0) > 0x20)
    .map((row) => row.slice(0, 2));
  return rows.map((row) => row.replaceAll("#", "<h>").replaceAll("`", "'").replaceAll('"', "'"));
}

function split_camel_case(letters) {
  const cases = translate(letters, CASE).replaceAll("aA", "a A").replaceAll("AAa", "A Aa");
  const words = [];
  let start = 0;
  for (const case_run of split(cases)) {
    words.push(letters.slice(start, start + case_run.length));
    start += case_run.length;
  }
  return words;
}

function Memo(compute) {
  const values = new Map();
  return (key) => {
    let value = values.get(key);
    if (value === undefined) {
      if (values.size > MEMO_ENTRIES) values.clear();
      values.set(key, (value = compute(key)));
    }
    return value;
  };
}

export class Shaper {
  constructor(vocabulary) {
    this._vocabulary = vocabulary;
    this._shape_word = Memo((word) => this._word_shape(word));
    this._shape_name = Memo((name) => join(this._name_tokens(name)));
  }

  shape(line) {
    let word = first_word(line);
    while (word && 0x30 <= word.charCodeAt(0) && word.charCodeAt(0) <= 0x5b && is_time(word)) {
      line = line.slice(line.indexOf(word) + word.length + 1);
      word = first_word(line);
    }
    if (!word) return "";
    if (line.length > LINE_HEAD_BYTES + LINE_TAIL_BYTES) {
      line = line.slice(0, LINE_HEAD_BYTES) + " " + line.slice(-LINE_TAIL_BYTES);
    }
    const indent = startswith(line, "  ", "\t") ? "<indent>\n" : "";
    return indent + split(line).map(this._shape_word).join("");
  }

  _word_shape(word) {
    if (isalnum(word)) return this._shape_name(word);
    if (!isascii(word)) {
      word = word.replaceAll(TIMES_SIGN, utf8("✗"));
      for (let at = 0; at < word.length; at++) {
        const byte = word.charCodeAt(at);
        if (byte in SYMBOL_LENGTHS && word.slice(at + 1, at + 2) >= "\x80") {
          return this._shape_around_symbol(word, at, SYMBOL_LENGTHS[byte]);
        }
      }
    }
    if (is_time(word)) return TIME;
    return runs(word, IN_NAME)
      .map(([kind, run]) => (kind === "n" ? this._shape_name(run) : join(punctuation_tokens(run))))
      .join("");
  }

  _shape_around_symbol(word, at, length) {
    const symbol = word.slice(at, at + length);
    let rest = word.slice(at + length);
    while (rest.startsWith(symbol)) rest = rest.slice(length);
    const token = symbol.charCodeAt(0) === 0xef ? "" : symbol + "\n";
    return this._shape_word(word.slice(0, at)) + token + this._shape_word(rest.slice(0, 60));
  }

  _name_tokens(name) {
    if (isalpha(name)) return this._letter_tokens(name);
    if (isdigit(name)) return [number_token(name)];
    const core = rstrip(name, ".");
    return [...this._compound_tokens(core), ...punctuation_tokens(name.slice(core.length))];
  }

  _compound_tokens(name) {
    const [before, , after] = partition(name, "/");
    if (isdigit(before) && isdigit(after)) return [fraction_token(before, after)];
    if (before === "HTTP") return ["HTTP"];
    if (!strip(name, "_./\\-")) return punctuation_tokens(name);
    if (name.includes("/") || name.includes("\\")) {
      return [startswith(name, "./", "../") ? "<local>" : "<path>"];
    }
    if (isalpha(lstrip(name, "-").slice(0, 1)) && name.startsWith("-")) return ["<flag>"];
    if (startswith(name, "test_", "Test_")) return ["<test>"];
    if (name.length >= 7 && !strip(name, DIGITS + "abcdef-")) return ["<hash>"];
    const [stem, dot, last] = rpartition(name, ".");
    if (dot && !stem.endsWith(".")) {
      if (isdigit(last.slice(0, 1))) return ["<decimal>"];
      if (last.length <= 4 && islower(last)) return ["<file>"];
      return ["<dotted>", ...this._name_tokens(last)];
    }
    const tokens = [];
    for (const [kind, run] of runs(name, SPELLING)) {
      if (kind === "a") tokens.push(...this._letter_tokens(run));
      else tokens.push(...(kind === "d" ? [number_token(run)] : punctuation_tokens(run)));
    }
    return tokens;
  }

  _letter_tokens(letters) {
    if (islower(letters) || istitle(letters) || isupper(letters) || !isascii(letters)) {
      return [this._word_token(letters)];
    }
    const [first, ...others] = split_camel_case(letters);
    if (["Test", "test"].includes(first)) return ["<test>"];
    const tokens = [this._word_token(first)];
    for (const word of others) tokens.push("_", this._word_token(word));
    return tokens;
  }

  _word_token(word) {
    if (!isascii(word)) return "<word>";
    const token = this.known_form(lower(word));
    return isupper(word) ? upper(token) : token;
  }

  known_form(word) {
    if (this._vocabulary.has(crc32(word + "\n"))) return word;
    const stem = word.slice(0, STEM_LETTERS) + "~";
    return this._vocabulary.has(crc32(stem + "\n")) ? stem : "<word>";
  }
}

function join(tokens) {
  return tokens.length ? tokens.join("\n") + "\n" : "";
}
