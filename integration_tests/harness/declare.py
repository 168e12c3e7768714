"""Short ways to write the rows and the tests of a case."""

from datetime import date, datetime
from typing import Any

from harness.engines.base import Row

# What a project puts among its macros so that a test whose result is known sends no SQL.
TEST_MATERIALIZATION = """
{% materialization test, default %}
  {{ return(sluice.test_materialization()) }}
{% endmaterialization %}
"""


class Sql(str):
    """A value that is SQL already."""


def literal(value: Any) -> str:
    """A Python value as SQL that means the same on every engine."""
    if value is None:
        return "null"
    if isinstance(value, Sql):
        return value
    if isinstance(value, datetime):
        return f"timestamp '{value}'"
    if isinstance(value, date):
        return f"date '{value}'"
    if isinstance(value, str):
        escaped = "".join(f"' || chr({ord(c)}) || '" if c in "'\\{}\n" else c for c in value)
        return f"'{escaped}'"
    return str(value)


def select(columns: str, *rows: Any) -> str:
    """A query that returns `rows`. `columns` reads like `"id int, name text"`, and a lone value is a row."""
    typed = [column.strip().rsplit(" ", 1) for column in columns.split(", ")]
    types = ["{{ dbt.type_string() }}" if kind == "text" else kind for _, kind in typed]
    tuples = [row if isinstance(row, tuple | list) else (row,) for row in rows] or [(None,) * len(typed)]
    values = ",\n  ".join(
        "(" + ", ".join(f"cast({literal(value)} as {kind})" for value, kind in zip(row, types, strict=True)) + ")"
        for row in tuples
    )
    names = ", ".join(name for name, _ in typed)
    return f"select * from (values\n  {values}\n) as given ({names})" + ("" if rows else " where 1 = 0")


def check(test: str, name: str, action: str | None = None, config: Row | None = None, **arguments: Any) -> Row:
    """Any generic test. With an `action` it is a rule."""
    config = dict(config or {})
    if action:
        config["meta"] = {"on_violation": action, **config.get("meta", {})}
    return {test: {"name": name, "arguments": arguments, "config": config}}


def unlimited(test: Any) -> Any:
    """The same test. If it withholds rows and has no `error_if`, it gets one that lets it withhold them all."""
    if not isinstance(test, dict):
        return test
    ((kind, settings),) = test.items()
    config = settings.get("config", {})
    if config.get("meta", {}).get("on_violation") not in ("drop", "quarantine") or config.get("severity"):
        return test
    return {kind: {**settings, "config": {"error_if": ">100%", **config}}}


def expect(name: str, condition: str, action: str | None = None, allow_null: bool = False, **config: Any) -> Row:
    """A `sluice.expect` test. Other keyword arguments are its config."""
    arguments = {"condition": condition, **({"allow_null": True} if allow_null else {})}
    return check("sluice.expect", name, action, config, **arguments)
