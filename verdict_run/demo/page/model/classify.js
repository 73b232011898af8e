// The model as a whole: score each line, score the command, then judge the run.

import { max, utf8 } from "./builtins.js";
import { choose_evidence } from "./evidence.js";
import { command_features, line_features, program_name } from "./features.js";
import { command_inputs, output_inputs, status_inputs } from "./inputs.js";
import { Judge } from "./judge.js";
import { LABEL_OF, LABELS, REASONS, build_result } from "./labels.js";
import { memoised } from "./memo.js";
import { Scorer } from "./scorer.js";
import { Shaper } from "./shapes.js";
import { split_command } from "./shell.js";
import { Stream, visible } from "./stream.js";
import { Tally } from "./tally.js";

const STREAMS = ["stdout", "stderr"];

class LineModel {
  constructor(weights) {
    this._longest_ngram = Math.max(...weights.numbers("ngrams"));
    this._scorer = new Scorer(weights, "lines");
    this.shaper = new Shaper(this._scorer.features);
    this._score_shape = memoised((shape) => this._shape_score(shape));
  }

  score(lines) {
    return lines.map((line) => this._score_shape(this.shaper.shape(line)));
  }

  _shape_score(shape) {
    return shape ? this._scorer.score(line_features(shape, this._longest_ngram)) : null;
  }
}

export class Model {
  constructor(weights) {
    this.name = weights.name;
    [this.min_confidence] = weights.numbers("min-confidence");
    this.commands = new Scorer(weights, "commands");
    this.judge = new Judge(weights);
    this.lines = new LineModel(weights);
  }
}

export class Reading {
  constructor(model, command) {
    this.streams = Object.fromEntries(STREAMS.map((name) => [name, new Stream()]));
    this._model = model;
    const parts = split_command(encode(command ?? ""));
    const kinds = parts.map((part) => model.commands.score(command_features(part.words)));
    this._command_inputs = command_inputs(parts, kinds);
    this._tallies = Object.fromEntries(
      STREAMS.map((name) => [name, new Tally(programs_of(parts))]),
    );
  }

  advance() {
    for (const [name, stream] of Object.entries(this.streams)) {
      const taken = stream.take();
      if (taken === null) continue;
      const [first_number, lines] = [taken[0], taken[1].map(visible)];
      this._tallies[name].add(first_number, lines, this._model.lines.score(lines));
      return true;
    }
    return false;
  }

  conclude(exit_code) {
    for (const stream of Object.values(this.streams)) stream.close();
    while (this.advance());
    const output = output_inputs(...Object.values(this._tallies));
    const inputs = { ...status_inputs(exit_code), ...this._command_inputs, ...output };
    const chances = this._model.judge.weigh(inputs);
    const [reason, probabilities] = decide(chances, exit_code, this._model.min_confidence);
    const evidence = choose_evidence(LABEL_OF[reason], reason, this._tallies);
    return build_result(reason, "model", evidence, this._model.name, probabilities);
  }
}

/** `stdout` and `stderr` are bytes: `encode` text first. */
export function judge_run(model, command, exit_code, stdout, stderr) {
  const reading = new Reading(model, command);
  reading.streams.stdout.feed(stdout);
  reading.streams.stderr.feed(stderr);
  return reading.conclude(exit_code);
}

export function encode(text) {
  return utf8(text.replace(/\p{Surrogate}/gu, "?"));
}

function programs_of(parts) {
  return new Set(parts.map((part) => program_name(part.words[0])));
}

function decide(chances, exit_code, min_confidence) {
  const probabilities = Object.fromEntries(LABELS.map((label) => [label, 0]));
  for (const [reason, chance] of Object.entries(chances)) probabilities[LABEL_OF[reason]] += chance;
  const likeliest = max(LABELS, (label) => probabilities[label]);
  if (!exit_code && (likeliest === "success" || 1 - probabilities.success < min_confidence)) {
    return ["completed", probabilities];
  }
  const label = max(LABELS.slice(1), (label) => probabilities[label]);
  return [max(REASONS[label], (reason) => chances[reason] ?? 0), probabilities];
}
