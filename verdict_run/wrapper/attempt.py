"""One try: follow a running child, then say what happened to it."""

from __future__ import annotations

from verdict_run.labels import build_result
from verdict_run.process import Child, signal_name
from verdict_run.report.console import say
from verdict_run.wrapper.excerpt import Excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from verdict_run.hearing import Hearing
    from verdict_run.result import Result

STREAM_NAMES = {1: "stdout", 2: "stderr"}
SIGNAL_REASONS = {
    **dict.fromkeys(("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGTRAP"), "crash"),
    **dict.fromkeys(("SIGXCPU", "SIGXFSZ"), "resources"),
}


class Attempt:
    def __init__(
        self,
        child: Child,
        open_hearing: Callable[[], Hearing],
        copy_output: Callable[[int, bytes], None],
        model_name: str,
    ) -> None:
        """Returns once the child has ended. The model loads while the child starts up."""
        self.merged = child.merged
        self.excerpts = {fd: Excerpt() for fd in STREAM_NAMES}
        self._copy_output = copy_output
        self._model_name = model_name
        self._fault: Exception | None = None
        try:
            self._hearing = open_hearing()
        except Exception as fault:
            self._fault = fault
        self.ending = child.wait(self._on_output, self._on_idle)
        self.result = self._decide()

    # A fault in the classifier must never cost the user the child's output or status.
    def _on_output(self, fd: int, data: bytes) -> None:
        self.excerpts[fd].feed(data)
        self._copy_output(fd, data)
        try:
            if not self._fault:
                self._hearing.feed(STREAM_NAMES[fd], data)
        except Exception as fault:
            self._fault = fault

    def _on_idle(self) -> bool:
        try:
            return not self._fault and self._hearing.advance()
        except Exception as fault:
            self._fault = fault
            return False

    def _conclude(self, exit_code: int | None) -> Result | None:
        try:
            if not self._fault:
                return self._hearing.conclude(exit_code)
        except Exception as fault:
            self._fault = fault
        say(f"warning: the classifier failed ({self._fault!r}); going by the exit status")
        return None

    def _decide(self) -> Result:
        ending = self.ending
        if ending.launch_error:
            if ending.out_of_resources:
                return self._certain("resources")
            return self._certain("missing_command" if ending.exit_code == 127 else "permission")
        if not (ending.timed_out or ending.signal):
            by_status = "error" if ending.exit_code else "completed"
            return self._conclude(ending.exit_code) or self._certain(by_status)
        # Cut short: the output alone may already show a failure or a blocker.
        shown = self._conclude(None)
        if shown and shown["label"] in ("failure", "blocked") and shown["evidence"]:
            return shown
        killer = signal_name(ending.signal) if ending.signal and not ending.timed_out else ""
        return self._certain(SIGNAL_REASONS.get(killer, "interrupted"))

    def _certain(self, reason: str) -> Result:
        return build_result(reason, "process", [], self._model_name)

    def describe(self, command: str, attempts: int) -> dict[str, object]:
        """The JSON result: the verdict, then the run."""
        ending = self.ending
        return {
            **self.result,
            "command": command,
            "exit_code": ending.exit_code,
            "signal": signal_name(ending.signal) if ending.signal else None,
            "timed_out": ending.timed_out,
            "duration_s": round(ending.duration_s, 3),
            "attempts": attempts,
            **{name: self.excerpts[fd].text for fd, name in STREAM_NAMES.items()},
            "truncated": any(excerpt.truncated for excerpt in self.excerpts.values()),
            "merged": self.merged,
        }
