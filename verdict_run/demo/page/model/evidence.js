// Choose the lines that decided a verdict, and make them safe to quote.

import { strip } from "./builtins.js";
import { decode } from "./stream.js";
import { EVIDENCE_LINES, SURE } from "./tally.js";
import { CONTROLS } from "./text.js";

const MAX_TEXT_CHARS = 500;
const FAINTEST_CAUSE = 0.15;
// ` \t-\r` is Python's `\s` under `re.ASCII`.
const SECRETS =
  /(:\/\/[^ \t-\r/:@]*:)(?![0-9]+\/)[^ \t-\r]+(?=@)|(\bbearer +)(?!(?:token|realm|error|auth)\b)[\w.~+/=-]+/gi;

function mask_secrets(text) {
  return text.replace(SECRETS, "$1$2***");
}

export function quote(stream, number, line) {
  const text = decode(strip(line).slice(0, 16 * MAX_TEXT_CHARS)).replace(CONTROLS, "");
  return { stream, line: number, text: [...mask_secrets(text)].slice(0, MAX_TEXT_CHARS).join("") };
}

export function choose_evidence(label, reason, tallies) {
  let wanted;
  if (label === "success") {
    wanted = [
      ["passed", SURE],
      ["done", SURE],
    ];
  } else if (label === "unknown") {
    wanted = [
      [reason, FAINTEST_CAUSE],
      ["unproven", SURE],
    ];
  } else {
    wanted = [
      [reason, FAINTEST_CAUSE],
      ["fault", FAINTEST_CAUSE],
      ["wrapup", SURE],
    ];
  }
  const chosen = new Map();
  for (const [name, faintest] of wanted) {
    const witnesses = Object.entries(tallies).flatMap(([stream, tally]) =>
      (tally.witnesses[name] ?? [])
        .filter(([strength]) => strength >= faintest)
        .map(([strength, number, text]) => [strength, stream, number, text]),
    );
    for (const [, stream, number, text] of witnesses.sort((a, b) => b[0] - a[0])) {
      const place = `${stream}:${number}`;
      if (!chosen.has(place)) chosen.set(place, [stream, number, text]);
    }
  }
  return [...chosen.values()].slice(0, EVIDENCE_LINES).map((witness) => quote(...witness));
}
