"""Reads the project and the totals of its event log, in one call of dbt."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Generic, Literal, TypeVar

from sluice_cli.dbt.client import Dbt, read_answer
from sluice_cli.dbt.queries import Query, request
from sluice_cli.errors import SluiceError
from sluice_cli.report import companions_sql, history_sql, results_sql
from sluice_cli.report.project import Origin, Project
from sluice_cli.report.records import ReportTables, ResultTables

# The kinds of table that sluice keeps for a model, each with columns that tell it from a user's own of that name.
COPIES: dict[str, list[str]] = {"quarantine": [], "blocked": []}
COMPANIONS = {**COPIES, "decisions": ["_sluice_decision_id"], "metrics": ["series_id", "usual_high"]}

LATEST_RESULTS = Query("results", results_sql.latest_results)
QUARANTINES = Query("quarantines", companions_sql.quarantine, of="quarantine", at_once=50)

Tables = TypeVar("Tables", ResultTables, ReportTables)


class _Answer(Origin, Project, Generic[Tables]):
    format: Literal[2]
    answers: Tables | None


def read_results(dbt: Dbt, since: datetime | None, gap: timedelta) -> tuple[Origin, Project, ResultTables]:
    """The totals from `since` on or, without it, each latest result and the start of the latest run."""
    if since:
        queries = [Query("results", results_sql.results_since, {"since": _timestamp(since)})]
    else:
        queries = [LATEST_RESULTS, Query("latest_run", results_sql.latest_run, {"gap": str(int(gap.total_seconds()))})]
    return _read(dbt, _Answer[ResultTables], [*queries, QUARANTINES], COPIES)


def read_report(dbt: Dbt, since: datetime, row_values: bool) -> tuple[Origin, Project, ReportTables]:
    """Each latest result, the history from `since` on, and what else sluice keeps for each model."""
    history = [
        Query("write_history", history_sql.write_history),
        Query("rule_history", history_sql.rule_history, of_rows="rule_slices"),
        Query("test_history", history_sql.check_history),
        Query("stops", history_sql.stops),
        Query("shadows", history_sql.shadows),
        Query("metrics", partial(companions_sql.metrics, row_values=row_values), of="metrics"),
    ]
    queries = [
        LATEST_RESULTS,
        QUARANTINES,
        Query("decisions", companions_sql.decisions, of="decisions"),
        Query("rule_slices", history_sql.rule_slices),
        *(replace(query, given={"since": _timestamp(since)}) for query in history),
    ]
    return _read(dbt, _Answer[ReportTables], queries, COMPANIONS)


def _timestamp(time: datetime) -> str:
    return f"cast('{time.astimezone(UTC).isoformat(' ')}' as timestamp)"


def _read(
    dbt: Dbt, kind: type[_Answer[Tables]], queries: list[Query], companions: dict[str, list[str]]
) -> tuple[Origin, Project, Tables]:
    printed = dbt.run_operation("_print_log", "read the event log", request=request(queries), companions=companions)
    answer = read_answer(kind, printed)
    if answer.answers is None:
        raise SluiceError(
            f"There is no event log at {answer.log} yet: build a model that has a rule on target "
            f"'{answer.target}' first."
        )
    return answer, answer, answer.answers
