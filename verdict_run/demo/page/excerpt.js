// Choose the lines of a log to show: all of a short one; of a long one, its ends and its evidence.

import { Stream, decode, visible } from "./model/stream.js";
import { CONTROLS } from "./model/text.js";

const WHOLE_LOG_LINES = 60;
const CONTEXT_LINES = 3;
const SHOWN_LINE_BYTES = 1000;

function numbered_lines(log) {
  const stream = new Stream();
  stream.feed(log);
  stream.close();
  const lines = [];
  for (let taken; (taken = stream.take());) {
    for (const [at, line] of taken[1].entries()) lines.push([taken[0] + at, line]);
  }
  return lines;
}

function shown_text(line) {
  const shown = visible(line);
  const text = decode(shown.slice(0, SHOWN_LINE_BYTES)).replace(CONTROLS, "");
  return shown.length > SHOWN_LINE_BYTES ? `${text}…` : text;
}

export function choose_excerpt(log, evidence) {
  const lines = numbered_lines(log);
  const marked = evidence.map(({ line }) => line);
  const anchors = [1, ...marked, lines.at(-1)?.[0]];
  const is_near = (number) => anchors.some((anchor) => Math.abs(number - anchor) <= CONTEXT_LINES);
  return lines
    .filter(([number]) => lines.length <= WHOLE_LOG_LINES || is_near(number))
    .map(([number, line]) => ({ number, text: shown_text(line), marked: marked.includes(number) }));
}
