"""The totals that the package's macros in entry/operations/report/ compute from the event log."""

import json
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from sluice_cli.dbt.client import Dbt
from sluice_cli.errors import SluiceError

TASK = "read the event log"


def _time(given: Any) -> Any:
    """Times arrive as microseconds since 1970."""
    return (
        datetime.fromtimestamp(0, UTC) + timedelta(microseconds=int(given)) if isinstance(given, str | int) else given
    )


def _unpack(bars: str) -> list[dict[str, int]]:
    """Read 'bar=2,runs=3;bar=1,runs=2', in order of bar. It goes by way of JSON, which is much the fastest."""
    as_json = bars.replace("=", '":').replace(",", ',"').replace(";", '},{"')
    return sorted(json.loads(f'[{{"{as_json}}}]'), key=itemgetter("bar"))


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


class Node(BaseModel):
    """A model, a seed, a snapshot or a source. `blocked` is the table of the rows that blocked its last write."""

    alias: str = ""
    owner: str | None = None
    group: str | None = None
    tags: list[str] = []
    parents: list[str] = []
    tests: list[str] = []
    blocked: str | None = None


class Declared(BaseModel):
    """What the project has today. `gated_models` gives the name of each model that has rules, by its id."""

    gated_models: dict[str, str]
    tests: set[str]
    sources: set[str]
    nodes: dict[str, Node] = {}

    def has(self, result: Result) -> bool:
        if result.event_type == "test":
            return result.name in self.tests
        if result.event_type == "unbuilt":
            return result.node_id in self.nodes
        return result.node_id in (self.sources if result.event_type == "freshness" else self.gated_models)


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
    bars: Annotated[list[WriteBar], BeforeValidator(_unpack)]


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
    bars: Annotated[list[RuleBar], BeforeValidator(_unpack)]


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
    relation: str
    held: int
    oldest: Time | None = None
    newest: Time | None = None
    max_rows: int | None = None
    max_seconds: int | None = None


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
    declared: Declared
    results: list[Result]
    latest_run: list[LatestRun]
    quarantines: list[Quarantine] = []


class ReportTables(BaseModel):
    declared: Declared
    results: list[Result]
    write_history: list[WriteHistory]
    rule_history: list[RuleHistory]
    test_history: list[CheckHistory]
    stops: list[Stop]
    quarantines: list[Quarantine]
    shadows: list[Shadow]
    decisions: list[Decision]
    metrics: list[Measurement]


class Origin(BaseModel):
    """Where the totals come from."""

    project: str
    target: str
    log: str


Tables = TypeVar("Tables", ResultTables, ReportTables)


class _Answer(Origin, Generic[Tables]):
    format: Literal[1]
    tables: Tables | None


def read_results(dbt: Dbt, since: datetime | None, gap: timedelta) -> tuple[Origin, ResultTables]:
    """The totals from `since` on or, without it, each latest result and the start of the latest run."""
    gap_seconds = int(gap.total_seconds())
    printed = dbt.run_operation("_print_results", TASK, since=since and _sql(since), gap_seconds=gap_seconds)
    return _parse(_Answer[ResultTables], printed)


def read_report(dbt: Dbt, since: datetime, row_values: bool) -> tuple[Origin, ReportTables]:
    """Each latest result, the history from `since` on, and the quarantines."""
    printed = dbt.run_operation("_print_report", TASK, since=_sql(since), row_values=row_values)
    return _parse(_Answer[ReportTables], printed)


def _sql(time: datetime) -> str:
    return time.astimezone(UTC).replace(tzinfo=None).isoformat(" ")


def _parse(kind: type[_Answer[Tables]], printed: str) -> tuple[Origin, Tables]:
    try:
        answer = kind.model_validate_json(printed)
    except ValidationError as error:
        first = error.errors()[0]
        raise SluiceError(
            f"The project's sluice package gave an answer that this command cannot read "
            f"({'.'.join(map(str, first['loc']))}: {first['msg']}): install the same version of both."
        ) from None
    if answer.tables is None:
        raise SluiceError(
            f"There is no event log at {answer.log} yet: build a model that has a rule on target "
            f"'{answer.target}' first."
        )
    return answer, answer.tables
