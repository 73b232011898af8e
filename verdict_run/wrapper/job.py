"""A whole `vrun` call: check what can be checked, try, try again, report."""

from __future__ import annotations

import os

from verdict_run.config import load_policy
from verdict_run.errors import OWN_ERROR_STATUS, UserError
from verdict_run.model.weights import weights_for_command
from verdict_run.policy import Policy, Rule
from verdict_run.process import Child, pause, reap_helpers, reserve_closed_streams
from verdict_run.report.console import say, write_json, write_stderr
from verdict_run.text import shell_join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from verdict_run.cli.options import Settings
    from verdict_run.hearing import Hearing
    from verdict_run.wrapper.attempt import Attempt
    from verdict_run.wrapper.files import Log, ResultFile
    from verdict_run.wrapper.holdback import Holdback

TIMED_OUT_STATUS = 124
SIGPIPE = 13


def build_policy(settings: Settings) -> Policy:
    policy = Policy() if settings.no_config else load_policy()
    policy.rules += [Rule(None, pattern, None) for pattern in settings.ignore]
    policy.expect = settings.expect
    policy.exit_statuses.update(settings.exit)
    if settings.min_confidence is not None:
        policy.min_confidence = settings.min_confidence
    return policy


class Job:
    def __init__(self, settings: Settings) -> None:
        reserve_closed_streams()
        self._settings = settings
        self._command = shell_join(settings.command)
        self._policy = build_policy(settings)
        self._weights = weights_for_command(settings.weights)
        self._summarises = not (settings.quiet or settings.json)
        self._holdback: Holdback | None = None
        self._result_file: ResultFile | None = None
        self._log: Log | None = None
        if settings.chronic and not settings.json:
            from verdict_run.wrapper import holdback

            self._holdback = holdback.Holdback()
        if settings.json_file is not None or settings.log is not None:
            from verdict_run.wrapper import files

            if settings.json_file is not None:
                self._result_file = files.ResultFile(settings.json_file, settings.log)
            # Opening the log empties it, so it comes after every other check.
            if settings.log is not None:
                self._log = files.Log(settings.log)

    def run(self) -> int:
        """The exit status, or minus the signal to die by."""
        tries, interruption = 1, None
        attempt = self._try(tries)
        while tries <= self._settings.retry and self._is_worth_retrying(attempt):
            if interruption := self._wait(attempt, tries):
                break
            tries += 1
            attempt = self._try(tries)
        status = -interruption if interruption else self._exit_status(attempt)
        errors = self._report(attempt, tries, status)
        for error in errors:
            say(error)
        reap_helpers()
        return OWN_ERROR_STATUS if errors and status >= 0 else status

    def _try(self, number: int) -> Attempt:
        settings = self._settings
        child = Child(
            list(settings.command),
            timeout_s=settings.timeout or None,
            kill_after_s=settings.kill_after,
            stream=not (settings.json or settings.chronic),
            merge=not settings.json,
            last_try=number > settings.retry,
        )
        from verdict_run.wrapper.attempt import Attempt

        return Attempt(child, self._open_hearing, self._copy_output, self._weights.name)

    def _open_hearing(self) -> Hearing:
        from verdict_run.hearing import Hearing
        from verdict_run.model.classify import Model

        return Hearing(Model(self._weights), self._policy, self._command)

    def _copy_output(self, fd: int, data: bytes) -> None:
        if self._log:
            self._log.write(data)
        if self._holdback:
            self._holdback.write(fd, data)

    def _is_worth_retrying(self, attempt: Attempt) -> bool:
        result, ending = attempt.result, attempt.ending
        if ending.interrupted_by or ending.reader_left or ending.write_error:
            return False
        names = {result["label"], result["reason"], "retryable" if result["retryable"] else ""}
        return not names.isdisjoint(self._settings.retry_on)

    def _wait(self, attempt: Attempt, tries: int) -> int | None:
        from verdict_run.wrapper.retry import wait_s

        output = "\n".join(excerpt.text for excerpt in attempt.excerpts.values())
        seconds = wait_s(tries, self._settings.retry_delay, output)
        self._tell(
            attempt,
            f"vrun: {attempt.result['label']} ({attempt.result['reason']}); "
            f"try {tries + 1} of {self._settings.retry + 1} in {seconds:.1f} s\n",
        )
        return pause(seconds)

    def _tell(self, attempt: Attempt, text: str) -> None:
        """Write to stderr, starting on a fresh line."""
        if attempt.excerpts[1 if attempt.merged else 2].ends_mid_line and not self._settings.json:
            text = "\n" + text
        if self._holdback:
            self._holdback.write(2, text.encode("utf-8", "replace"))
        else:
            write_stderr(text)

    def _exit_status(self, attempt: Attempt) -> int:
        ending = attempt.ending
        if self._settings.passthrough:
            if ending.timed_out:
                return TIMED_OUT_STATUS
            return -ending.signal if ending.signal else ending.exit_code
        if ending.reader_left and ending.signal == SIGPIPE:
            return -SIGPIPE
        # A child such as pytest catches Ctrl-C and exits by itself, but has died of it even so.
        if (number := ending.interrupted_by) and ending.exit_code:
            if ending.exit_code == 128 + number or attempt.result["reason"] == "interrupted":
                return -number
        return self._policy.exit_status(attempt.result)

    def _report(self, attempt: Attempt, tries: int, status: int) -> list[str]:
        """Returns what could not be written."""
        ending, succeeded = attempt.ending, attempt.result["label"] == "success"
        if self._holdback and (not succeeded or status < 0):
            self._holdback.release()
        if ending.launch_error:
            say(ending.launch_error)
        stopped_by_caller = status < 0 and (ending.interrupted_by or ending.reader_left)
        if self._summarises and not stopped_by_caller and not ending.write_error:
            self._tell(attempt, self._summary(attempt, status))
        errors = [ending.write_error, *(f.error for f in (self._log, self._holdback) if f)]
        try:
            if self._result_file:
                from verdict_run.report.json_text import json_line

                self._result_file.write(json_line(attempt.describe(self._command, tries)))
        except UserError as error:
            errors.append(error)
        messages = [str(error) for error in errors if error]
        if self._settings.json:
            if messages:
                raise UserError("; ".join(messages))
            write_json(attempt.describe(self._command, tries))
        return messages

    def _summary(self, attempt: Attempt, status: int) -> str:
        from verdict_run.report.summary import compose, render

        text = render(compose(attempt.result, attempt.ending))
        if os.environ.get("GITHUB_ACTIONS") == "true" and attempt.result["label"] != "success":
            from verdict_run.report.annotation import annotation

            text += annotation(attempt.result, self._command, fails_step=status != 0)
        return text
