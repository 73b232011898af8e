"""The closed vocabulary of verdicts, and the result made of it. See docs/labels.md."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from verdict_run.result import Evidence, Result

SCHEMA = 1
REASONS = {
    "success": ("completed",),
    "failure": (
        "tests_failed",
        "build_error",
        "check_failed",
        "crash",
        "bad_usage",
        "http_error",
        "conflict",
        "error",
    ),
    "blocked": (
        "missing_command",
        "missing_dependency",
        "permission",
        "auth",
        "network",
        "rate_limit",
        "resources",
        "busy",
        "environment",
    ),
    "unknown": ("no_tests", "skipped", "dry_run", "pending", "interrupted", "no_evidence"),
}
LABELS = tuple(REASONS)
LABEL_OF = {reason: label for label, reasons in REASONS.items() for reason in reasons}
RETRYABLE = ("network", "rate_limit", "busy")
# The reason given when nothing more specific is known.
DEFAULT_REASON = {
    "success": "completed",
    "failure": "error",
    "blocked": "environment",
    "unknown": "no_evidence",
}


def build_result(
    reason: str,
    decided_by: str,
    evidence: list[Evidence],
    model_name: str,
    probabilities: dict[str, float] | None = None,
) -> Result:
    """Without `probabilities` the verdict is certain."""
    label = LABEL_OF[reason]
    probabilities = probabilities or {name: float(name == label) for name in LABELS}
    return {
        "schema": SCHEMA,
        "label": label,
        "reason": reason,
        "confidence": round(probabilities[label], 4),
        "probabilities": {name: round(chance, 4) for name, chance in probabilities.items()},
        "retryable": reason in RETRYABLE,
        "advisory": True,
        "decided_by": decided_by,
        "evidence": evidence,
        "model": model_name,
    }
