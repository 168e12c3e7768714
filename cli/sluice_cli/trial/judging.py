"""Whether a build bears a probe out."""

import re
from dataclasses import dataclass
from typing import Literal

from sluice_cli.trial.probes import Step
from sluice_cli.trial.scratch import Build

ERROR_CLASS = re.compile(r"\[([A-Z]+(?:[_.][A-Z]+)+)\]")


@dataclass(frozen=True)
class Verdict:
    """`why` is safe to publish. The `error` is in dbt's or the engine's words, which may name a host or a catalog."""

    result: Literal["passed", "FAILED", "not tried"]
    why: str = ""
    error: str = ""


def failure(what: str, error: str) -> Verdict:
    """Of the error, only its class is published."""
    classes = ERROR_CLASS.findall(error)
    return Verdict("FAILED", f"{what} failed with {classes[0] if classes else 'an error'}.", error)


def first_objection(steps: list[Step], build: Build) -> Verdict | None:
    return next(filter(None, (_objection(step, build) for step in steps)), None)


def _objection(step: Step, build: Build) -> Verdict | None:
    result = build.results.get(step.name)
    what = f"The model {step.name}" if step.config else "A statement"
    if result is None or result.status == "skipped":
        return Verdict("not tried", "dbt stopped before it came to this.")
    if not result.is_ok:
        message = result.message or ""
        is_expected = step.error and re.search(step.error, message, re.IGNORECASE)
        return None if is_expected else failure(what, message)
    if step.error:
        return Verdict("FAILED", f"{what} should have been refused, and was not.")
    return _wrong_rows(step, build) or _failed_test(step, build)


def _wrong_rows(step: Step, build: Build) -> Verdict | None:
    """Steps read only rows that the trial made up, so these may be published."""
    found = build.rows.get(step.name)
    if step.rows is None or (found is not None and sorted(found) == sorted(step.rows)):
        return None
    return Verdict("FAILED", f"Expected ({', '.join(sorted(step.rows))}), and read ({', '.join(sorted(found or []))}).")


def _failed_test(step: Step, build: Build) -> Verdict | None:
    for name in step.tests:
        result = build.results.get(name)
        if result is None or not result.is_ok:
            return failure(f"The test {name}", (result and result.message) or "")
    return None
