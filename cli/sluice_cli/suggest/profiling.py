"""Has the warehouse profile a model, in one call of dbt."""

from collections import defaultdict
from typing import Any

from pydantic import BaseModel

from sluice_cli.dbt.client import Dbt, read_answer
from sluice_cli.dbt.queries import Answers, Check, Query, Row, request
from sluice_cli.suggest import profile_sql
from sluice_cli.suggest.profile import ColumnProfile, Model, Pair, Profile

# From the narrowest to the widest.
FORMATS = ("integer", "number", "date", "timestamp", "uuid", "email", "url", "ipv4", "json")


class _Numbers(BaseModel):
    first: int
    second: int


class _Answer(Model):
    columns: list[dict[str, Any]]
    pairs: list[_Numbers]
    answers: Answers


def read_profile(dbt: Dbt, model: str, sample: int) -> Profile:
    given = {"sample": str(sample), "most": str(2 * sample)}
    queries = [
        Query("size", profile_sql.size),
        Query("spreads", profile_sql.spreads, given, of_rows="size"),
        Query("frequent", profile_sql.frequent_values, given, of_rows="size"),
    ]
    checks = [Check(name, "sluice.expect_valid", {"column_name": "written", "format": name}) for name in FORMATS]
    printed = dbt.run_operation("_print_profile", "profile it", model=model, request=request(queries, checks))
    return _profile(read_answer(_Answer, printed))


def _profile(answer: _Answer) -> Profile:
    [size], [spreads] = answer.answers["size"], answer.answers["spreads"]
    frequent = defaultdict(list)
    for row in answer.answers["frequent"]:
        frequent[int(row["place"])].append(row)
    columns = {one["number"]: _column(one, spreads, frequent[one["number"]]) for one in answer.columns}
    pairs = [
        Pair.model_validate(
            _fields_after(f"c{pair.first}c{pair.second}_", spreads)
            | {"first": columns[pair.first].name, "second": columns[pair.second].name}
        )
        for pair in answer.pairs
    ]
    return Profile(
        **{name: getattr(answer, name) for name in Model.model_fields},
        rows=int(size["total"]),
        sampled=max((column.sampled for column in columns.values()), default=0),
        columns=list(columns.values()),
        pairs=pairs,
    )


def _column(described: dict[str, Any], spreads: Row, frequent: list[Row]) -> ColumnProfile:
    """`frequent` has a row for each of the column's most frequent values, and each of those has the column's totals."""
    spread, totals = _fields_after(f"c{described['number']}_", spreads), frequent[0] if frequent else {}
    values = [
        {"text": row["value_text"], "rows": row["value_rows"], "first": row.get("first_at"), "last": row.get("last_at")}
        for row in frequent
        if "value_text" in row
    ]
    return ColumnProfile.model_validate(
        {
            **described,
            **_fields_after("all_", totals),
            "formats": _fields_after("format_", totals),
            "spread": spread if "least" in spread else None,
            "days": spread.get("days", 0),
            "values": values,
        }
    )


def _fields_after(prefix: str, row: Row) -> Row:
    return {name.removeprefix(prefix): value for name, value in row.items() if name.startswith(prefix)}
