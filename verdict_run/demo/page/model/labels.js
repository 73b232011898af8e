// The closed vocabulary of verdicts, and the result made of it.

import { round } from "./builtins.js";

const SCHEMA = 1;
export const REASONS = {
  success: ["completed"],
  failure: [
    "tests_failed",
    "build_error",
    "check_failed",
    "crash",
    "bad_usage",
    "http_error",
    "conflict",
    "error",
  ],
  blocked: [
    "missing_command",
    "missing_dependency",
    "permission",
    "auth",
    "network",
    "rate_limit",
    "resources",
    "busy",
    "environment",
  ],
  unknown: ["no_tests", "skipped", "dry_run", "pending", "interrupted", "no_evidence"],
};
export const LABELS = Object.keys(REASONS);
export const LABEL_OF = Object.fromEntries(
  LABELS.flatMap((label) => REASONS[label].map((reason) => [reason, label])),
);
const RETRYABLE = ["network", "rate_limit", "busy"];

export function build_result(reason, decided_by, evidence, model_name, probabilities) {
  const label = LABEL_OF[reason];
  return {
    schema: SCHEMA,
    label,
    reason,
    confidence: round(probabilities[label], 4),
    probabilities: Object.fromEntries(LABELS.map((name) => [name, round(probabilities[name], 4)])),
    retryable: RETRYABLE.includes(reason),
    advisory: true,
    decided_by,
    evidence,
    model: model_name,
  };
}
