"""Answers for Unity Catalog in one dbt process, so that the adapter takes the paths that it takes on a workspace.

Pass `install` as `before`, with `CATALOG` in the profile. It runs no pipeline, and shows nothing about Databricks.

| The adapter sends | Here |
|---|---|
| The catalog `unity` | The local catalog |
| DDL for a streaming table or a materialized view | Recorded in `RECORD`. A `create` also makes a plain view |
| `STREAM t` | All the rows of `t` |
| `DROP ROW` and `FAIL UPDATE` expectations | The view's filter, and one check when it is made |
| `DESCRIBE EXTENDED` and `SHOW TBLPROPERTIES` of one | Only what its last `create` and `alter` declared |
| `information_schema` | Relations, their queries and their NOT NULL columns. No tags or keys |
| Its `column_masks` | The tables that the test has listed in `MASKED`. No value is masked |
| `event_log(table(t))` | The relation `t__events`, which the test makes |
"""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Lock
from typing import Any
from unittest.mock import patch

from harness.local_spark import connector
from harness.local_spark.client import Result, Session, SparkError

CATALOG = "unity"
RECORD = "native_statements.jsonl"
MASKED = "masked_tables.json"

_FLAGS = re.IGNORECASE | re.DOTALL
_RELATION = r"(?P<relation>`\w+`\.`(?P<schema>\w+)`\.`(?P<name>\w+)`)"
_KIND = r"(?P<kind>streaming table|materialized view)"
_COMMENTS = re.compile(r"\A(\s|/\*.*?\*/|--[^\n]*)*", _FLAGS)
_CREATE = re.compile(rf"create (?P<again>or \w+ )?{_KIND} {_RELATION}(?P<clauses>.*?)\n\s*as\s+(?P<query>.*)", _FLAGS)
_CHANGE = re.compile(rf"(?P<verb>alter|refresh) {_KIND} {_RELATION}", _FLAGS)
_DROP = re.compile(rf"drop (table|materialized view) if exists {_RELATION}", _FLAGS)
_LOOK = re.compile(rf"(?P<verb>describe extended|show tblproperties) {_RELATION}", _FLAGS)
_EXPECT = re.compile(r" EXPECT (\(.*\)) ON VIOLATION (DROP ROW|FAIL UPDATE),?$", re.MULTILINE)
_RECORDING = Lock()


@dataclass
class Native:
    """What was declared of a streaming table or a materialized view. It is kept in the project's folder."""

    kind: str
    query: str
    properties: dict[str, str]
    partitions: list[str]
    schedule: str

    @staticmethod
    def file(name: str) -> Path:
        return Path(f"{name}.native.json")

    @classmethod
    def named(cls, name: str) -> "Native | None":
        return cls(**json.loads(cls.file(name).read_text())) if cls.file(name).exists() else None

    def save(self, name: str) -> None:
        self.file(name).write_text(json.dumps(asdict(self)))


def _rows(columns: str, *rows: tuple[Any, ...]) -> Result:
    return Result([(name, "string") for name in columns.split()], list(rows))


def _schedule(clauses: str) -> str:
    """As `DESCRIBE EXTENDED` words it."""
    if cron := re.search(r"SCHEDULE (CRON '[^']*')", clauses):
        return f"{cron[1]} AT TIME ZONE 'Etc/UTC'"
    other = re.search(r"(?<=SCHEDULE )EVERY \d+ \w+|TRIGGER ON UPDATE", clauses)
    return other[0] if other else "MANUAL"


class UnitySession(Session):
    def sql(self, statement: str) -> Result:
        bare = _COMMENTS.sub("", statement).strip()
        if "information_schema" in bare:
            return self._information(bare)
        if match := _CREATE.match(bare):
            return self._create(match)
        match = _CHANGE.match(bare) or _DROP.match(bare) or _LOOK.match(bare)
        if match and (native := Native.named(match["name"])):
            return self._describe(match, native) if match.re is _LOOK else self._change(match, native)
        return self._local(re.sub(r"event_log\(table\((\S+)`\)\)", r"\1__events`", statement))

    def _local(self, statement: str) -> Result:
        statement = re.sub(r"(?i)\bstream\s*(?:\((\S+`)\)|(?=`))", r"\1", statement)
        statement = re.sub(rf"(?i)(?<=rename to )`{CATALOG}`\.", "", statement)  # Spark takes no catalog there.
        return super().sql(statement.replace(f"`{CATALOG}`", "`hive_metastore`"))

    def _record(self, match: re.Match[str]) -> None:
        with _RECORDING, Path(RECORD).open("a") as record:
            print(json.dumps([match["name"], match.string]), file=record)

    def _create(self, match: re.Match[str]) -> Result:
        self._record(match)
        name, clauses = match["name"], match["clauses"]
        if Native.named(name) and not match["again"]:
            raise SparkError(f"[TABLE_OR_VIEW_ALREADY_EXISTS] {match['relation']}")
        offered, kept = f"({match['query']}\n)", ["true"]
        for condition, response in _EXPECT.findall(clauses):
            if response == "DROP ROW":
                kept.append(condition)
            elif self._local(f"select 1 from {offered} where not {condition}").rows:
                raise SparkError(f"[EXPECTATION_VIOLATION] Flow '{name}' failed to meet the expectation.")
        done = self._local(
            f"create or replace view {match['relation']} as from {offered} select * where {' and '.join(kept)}"
        )
        properties = dict(re.findall(r"'([^']*)' = '([^']*)'", clauses.partition("tblproperties")[2]))
        partitions = re.findall(r"\w+", "".join(re.findall(r"(?i)partitioned by \((.*?)\)", clauses)))
        Native(
            match["kind"].lower().replace(" ", "_"), match["query"], properties, partitions, _schedule(clauses)
        ).save(name)
        return done

    def _change(self, match: re.Match[str], native: Native) -> Result:
        self._record(match)
        if match.re is _DROP:
            Native.file(match["name"]).unlink()
            return self._local(f"drop view {match['relation']}")
        if match["verb"].lower() == "alter" and "SCHEDULE" in match.string:
            native.schedule = _schedule(match.string)
            native.save(match["name"])
        return _rows("")

    def _describe(self, match: re.Match[str], native: Native) -> Result:
        if match["verb"].lower() == "show tblproperties":
            return _rows("key value", *native.properties.items())
        partitions = [(name, "", "") for name in ["# Partition Information", *native.partitions, ""]]
        details = [("View Text", native.query, ""), ("Refresh Schedule", native.schedule, "")]
        return _rows("col_name data_type comment", *partitions, *details)

    def _information(self, query: str) -> Result:
        subject = re.findall(r"information_schema`?\.`?(\w+)", query)[0]
        given = dict(re.findall(r"table_(schema|name) = '(\w+)'", query))
        if subject == "tables":
            listed = []
            for name, kind in self.call("relations", given["schema"]).items():
                native = Native.named(name)
                stored = ("delta", "managed") if kind == "TABLE" else (None, None)
                if given.get("name", name) == name:
                    listed.append((name, native.kind if native else kind.lower(), stored[0], "owner", stored[1]))
            return _rows("table_name table_type file_format table_owner databricks_table_type", *listed)
        if subject == "views" and (native := Native.named(given["name"])):
            return _rows("view_definition", (native.query,))
        if subject == "columns":
            ((ddl,),) = self._local(f"show create table {given['schema']}.{given['name']}").rows
            return _rows("column_name", *[(name,) for name in re.findall(r"(?m)^ +(\w+) \w+ NOT NULL", ddl)])
        if subject == "column_masks" and not given and Path(MASKED).exists():
            masked = [(schema, name, "column mask") for schema, name in json.loads(Path(MASKED).read_text())]
            return _rows("table_schema table_name policy", *masked)
        return _rows("nothing")


def install() -> None:
    patch.object(connector, "Session", UnitySession).start()
