// What one stream's lines have said so far, in a size that does not grow with the stream.

import { partition, rpartition } from "./builtins.js";

export const SURE = 0.5;
const CONVINCING = 0.7;
export const EVIDENCE_LINES = 5;
const RECENT_LINES = 24;
const OWN_NAME_BYTES = 40;

export class Tally {
  constructor(programs) {
    this._programs = programs;
    this.lines = 0;
    this.strongest = {};
    this.counts = {};
    this.first_seen = {};
    this.since = { passed: {}, done: {} };
    this.own = {};
    this.recent = [];
    this.witnesses = {};
  }

  add(score, number, text) {
    this.lines += 1;
    if (!score.length) return;
    this.recent.push([this.lines, score]);
    this.recent.splice(0, this.recent.length - RECENT_LINES);
    const speaker = rpartition(partition(text.slice(0, OWN_NAME_BYTES), ": ")[0], " ")[2];
    const is_own = this._programs.has(rpartition(speaker, "/")[2]);
    for (const [name, chance] of score) {
      if (chance > SURE) {
        this.counts[name] = (this.counts[name] ?? 0) + 1;
        this.first_seen[name] ??= this.lines;
        if (name in this.since) this.since[name] = {};
      }
      for (const strongest of [this.strongest, ...Object.values(this.since)]) {
        if (chance > (strongest[name] ?? 0)) strongest[name] = chance;
      }
      if (is_own && chance > (this.own[name] ?? 0)) this.own[name] = chance;
      this._remember(name, Math.min(chance, CONVINCING), number, text);
    }
  }

  _remember(name, strength, number, text) {
    const kept = (this.witnesses[name] ??= []);
    if (kept.length === EVIDENCE_LINES && strength <= kept.at(-1)[0]) return;
    if (kept.every(([, , seen]) => text !== seen)) {
      kept.push([strength, number, text]);
      kept.sort((a, b) => b[0] - a[0]);
      kept.splice(EVIDENCE_LINES);
    }
  }
}
