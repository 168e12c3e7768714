"""Reports a current Databricks runtime to one dbt process, so that the adapter takes its newer paths.

Pass `install` as `before`. It shows what the adapter and sluice send to such a runtime, and not what that does with it.

| The adapter sends | Here |
|---|---|
| `INSERT ... REPLACE ON` | Spark parses it and cannot run it. One commit keeps the unmatched rows and adds the new |
| `COMMENT ON COLUMN` | Spark cannot parse it, and gets `ALTER COLUMN ... COMMENT` in its place |
| `INSERT ... BY NAME REPLACE WHERE` | Spark runs it as it is |
"""

import re
from unittest.mock import patch

from harness.local_spark import connector
from harness.local_spark.client import Result, Session, SparkError

VERSION = "18.0.x-scala2.13"  # The first for which the adapter emits `BY NAME REPLACE WHERE`.

_FLAGS = re.IGNORECASE | re.DOTALL
_REPLACE_ON = re.compile(
    r"insert into table (?P<table>\S+) as (?P<old>\w+)\s+replace on (?P<condition>\(.*?\))\s+"
    r"(?P<query>\(select .*\)) as (?P<new>\w+)",
    _FLAGS,
)
_IN_ONE_COMMIT = """
insert into {table} replace where true
select {old}.* from {table} as {old} left anti join {query} as {new} on {condition}
union all {query}
"""
_COMMENT_ON_COLUMN = re.compile(r"comment on column (\S+)\.(`[^`]+`|\w+) is ", _FLAGS)


class CurrentSession(Session):
    def __init__(self) -> None:
        super().__init__()
        self.sql(f"set spark.databricks.clusterUsageTags.sparkVersion = {VERSION}")

    def sql(self, statement: str) -> Result:
        try:
            return super().sql(_COMMENT_ON_COLUMN.sub(r"alter table \1 alter column \2 comment ", statement))
        except SparkError as error:
            match = _REPLACE_ON.search(statement)
            if not match or "UNSUPPORTED" not in str(error):
                raise
            return super().sql(_IN_ONE_COMMIT.format(**match.groupdict()))


def install() -> None:
    patch.object(connector, "Session", CurrentSession).start()
