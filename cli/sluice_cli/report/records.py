"""The rows that the queries on the event log return."""

import json
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator


def _time(given: Any) -> Any:
    """Times arrive as microseconds since 1970."""
    return (
        datetime.fromtimestamp(0, UTC) + timedelta(microseconds=int(given)) if isinstance(given, str | int) else given
    )


def _unpacked(bar: type[BaseModel]) -> BeforeValidator:
    """Reads '2,3;1,2' as bars, in order of their first field. It goes by way of JSON, which is much the fastest."""
    names = list(bar.model_fields)

    def unpack(bars: str) -> list[dict[str, int]]:
        return [
            dict(zip(names, values, strict=True)) for values in sorted(json.loads(f"[[{bars.replace(';', '],[')}]]"))
        ]

    return BeforeValidator(unpack)


Time = Annotated[datetime, BeforeValidator(_time)]


class Result(BaseModel):
    """The totals of one model's writes, one rule, one test, one source's freshness, or a model's skipped runs."""

    event_type: Literal["write", "rule", "unbuilt", "test", "freshness"]
    node_id: str = ""
    dataset: str = ""
    name: str = ""
    condition: str = ""
    action: str = ""
    status: str = ""
    outcome: str = ""
    blocks_at: str = ""
    invocation_id: str = ""
    message: str = ""
    overridden: bool = False
    last_at: Time
    events: int = 1
    invocations: int = 1
    blocked_writes: int = 0
    failed_writes: int = 0
    warnings: int = 0
    errors: int = 0
    blocked_rows: int = 0
    output_rows: int = 0
    dropped_rows: int = 0
    quarantined_rows: int = 0
    held_again_rows: int = 0
    discarded_rows: int = 0
    warned_rows: int = 0
    passed_rows: int | None = None  # None for a rule on the whole table.
    failed_rows: int = 0


class LatestRun(BaseModel):
    began_at: Time | None = None


class WriteBar(BaseModel):
    """One run of a model, or several in a row."""

    bar: int
    first_at: Time
    last_at: Time
    runs: int
    written_runs: int
    blocked_writes: int
    failed_writes: int
    output_rows: int
    dropped_rows: int
    warned_rows: int


class WriteHistory(BaseModel):
    node_id: str
    bars: Annotated[list[WriteBar], _unpacked(WriteBar)]


class RuleBar(BaseModel):
    """One rule, over the runs of the `WriteBar` with the same number."""

    bar: int
    writes: int
    broken_writes: int
    judged_rows: int
    failed_rows: int


class RuleHistory(BaseModel):
    node_id: str
    name: str
    action: str = ""
    condition: str = ""
    bars: Annotated[list[RuleBar], _unpacked(RuleBar)]


class CheckHistory(BaseModel):
    """How often a test or a freshness check ran, and did not pass."""

    event_type: str
    node_id: str = ""
    name: str = ""
    runs: int
    bad_runs: int


class Stop(BaseModel):
    """A blocked or failed write, once for each rule that blocked it. The newest has `place` 1."""

    node_id: str
    place: int
    stopped_at: Time
    outcome: str
    batch_id: str = ""
    offered_rows: int | None = None
    rule_name: str = ""


class Quarantine(BaseModel):
    node_id: str
    held: int
    oldest: Time | None = None
    newest: Time | None = None


class Shadow(BaseModel):
    """What a rule in shadow found. With no `name`, what the model's writes would have been with them all enforced."""

    node_id: str
    name: str = ""
    action: str = ""
    writes: int
    blocked_writes: int
    bad_rows: int = 0


class Decision(BaseModel):
    node_id: str
    id: str
    kind: str
    reason: str = ""
    decided_by: str = ""
    decided_at: Time
    decided_rows: int


class Measurement(BaseModel):
    """One value of a metric in one group, and the band that was usual for it."""

    node_id: str
    name: str
    metric: str
    group_label: str = ""
    measured_at: Time
    measured: float | None = None
    usual_low: float | None = None
    usual_high: float | None = None
    status: str


class ResultTables(BaseModel):
    results: list[Result]
    latest_run: list[LatestRun] = []
    quarantines: list[Quarantine]


class ReportTables(BaseModel):
    results: list[Result]
    write_history: list[WriteHistory]
    rule_history: list[RuleHistory]
    test_history: list[CheckHistory]
    stops: list[Stop]
    quarantines: list[Quarantine]
    shadows: list[Shadow]
    decisions: list[Decision]
    metrics: list[Measurement]
