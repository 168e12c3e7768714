"""sluice carries on from the tables of each stored format, of which `format_<n>.sql` has a frozen copy."""

import hashlib
import json
from datetime import datetime
from pathlib import Path

import pytest

from harness.case import Model
from harness.declare import check, expect, select
from suite.cli.command import Command, read_page, rows

CONSTRAINT, CONDITION = "sluice_stocked_6e954e2e", "not (not coalesce((qty > 0), false))"
SQL = {
    "text": "text",
    "texts": "text[]",
    "reasons": "array['stocked']",
    "changes": "array['qty']",
    "none": "cast(array[] as text[])",
}
SPARK = {
    "text": "string",
    "texts": "array<string>",
    "reasons": "array('stocked')",
    "changes": "array('qty')",
    "none": "array()",
}
BRACKETS = {"text": "string", "reasons": "['stocked']", "changes": "['qty']", "check": ""}
DIALECTS = {
    "duckdb": {**SQL, "check": f", check (({CONDITION}) or '{CONSTRAINT}' is null)"},
    "postgres": {**SQL, "check": f", constraint {CONSTRAINT} check ({CONDITION})"},
    "databricks": {**SPARK, "check": ""},
    "snowflake": {**BRACKETS, "texts": "array", "none": "[]"},
    "bigquery": {**BRACKETS, "texts": "array<string>", "none": "array<string>[]"},
}
FORMATS = sorted(Path(__file__).parent.glob("format_*.sql"))


def plant(project, stored):
    project.query(f"create schema {project.schema}")
    database = next(filter(None, map(project.output.get, ("catalog", "database", "project", "dbname"))), "warehouse")
    location = f"{database}.{project.schema}".lower()
    place = {"database": database, "schema": project.schema, "identifier": "stock", "kept_in": ""}
    places = {"location": location, "place": json.dumps(place | {"target": f"test {location}"})}
    for statement in stored.read_text().format(**DIALECTS[project.engine.name], **places).split(";"):
        project.query(statement)


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.stem)
def test_the_log_the_quarantine_and_the_constraints_carry_on(project, stored):
    plant(project, stored)
    if project.engine.name == "databricks":
        project.query(f"alter table @stock add constraint {CONSTRAINT} check ({CONDITION})")
    old_events = project.events()
    stock = Model(project, "stock")
    config = {"materialized": "incremental", "unique_key": "id", "post_hook": "{{ sluice.apply_constraints() }}"}

    stock.define(select("id int, qty int", (4, -4)), expect("stocked", "qty > 0", "quarantine"), **config)
    assert project.dbt("test").verdict("stocked") == ("warn", 2)

    stock.define(select("id int, qty int", (4, -4)), expect("stocked", "qty >= 0", "quarantine"), **config)
    project.dbt("build", sluice_replay=True)
    assert (stock.rows(), stock.held("id")) == ([(1, 1), (2, 0)], [3, 4])
    assert stock.held("id, _sluice_invocation_id")[0] == (3, "first")
    assert [{name: row[name] for name in old_events[0]} for row in project.events()[:2]] == old_events


def test_a_row_held_in_format_1_replaces_no_stored_row(project):
    plant(project, FORMATS[0])
    project.query("insert into @stock values (2, 7)")
    stock = Model(project, "stock")
    looser = expect("stocked", "qty > -100", "quarantine")
    config = {"materialized": "incremental", "unique_key": "id", "post_hook": "{{ sluice.apply_constraints() }}"}
    stock.define(select("id int, qty int"), looser, **config)

    run = project.dbt("build", sluice_replay=True)
    assert (stock.rows(), stock.held("id, qty")) == ([(1, 1), (2, 7), (3, -3)], [(2, 0)])
    assert "1 held row stays in the quarantine, because" in run.output


@pytest.mark.parametrize("stored", FORMATS[2:], ids=lambda path: path.stem)
def test_stored_decisions_apply_and_outlast_a_new_name_for_their_rule(project, stored):
    plant(project, stored)
    before = project.query("select * from @stock__decisions order by id")
    stock = Model(project, "stock")
    stock.define(select("id int, qty int", (7, -7), (8, -8), (9, -9)), expect("stocked", "qty > 0", "quarantine"))
    project.dbt("build")
    assert (stock.rows(), stock.held("id")) == ([(7, 7), (8, -8)], [])
    stock.define(select("id int, qty int", (7, -7), (8, -8), (9, -9)), expect("in_stock", "qty > 0", "quarantine"))
    project.dbt("build")
    assert (stock.rows(), stock.held("id")) == ([(7, 7), (8, -8)], [])
    after = project.query("select * from @stock__decisions order by id")
    assert [{name: row[name] for name in before[0]} for row in after] == before


@pytest.mark.parametrize("stored", FORMATS[2:], ids=lambda path: path.stem)
def test_the_report_reads_the_rates_and_the_decisions(project, stored):
    plant(project, stored)
    project.model("stock", select("id int, qty int"), expect("stocked", "qty > 0", "quarantine"))
    page = read_page(Command(project).report())
    assert rows(page, ".rules")[0][2] == "66.7% 2 of 3 rows"
    states = [now for *_, now in rows(page, ".decisions")]
    assert states == ["stands", "stands Waives stocked with no end", "stands Sets qty"]


@pytest.mark.parametrize("stored", FORMATS[5:], ids=lambda path: path.stem)
def test_a_decision_goes_by_the_time_that_its_row_came_with(project, stored):
    """The stored `seen` is as an operation in another zone has widened it."""
    plant(project, stored)
    visits = Model(project, "visits")
    offered = [(datetime(2025, 11, day), qty) for day, qty in [(1, -1), (2, -2), (3, 3)]]
    visits.define(select("seen timestamp, qty int", *offered), expect("stocked", "qty > 0", "quarantine"))
    project.dbt("build")
    assert (visits.rows("qty"), visits.held("qty")) == ([3], [-2])


def test_the_metrics_of_format_3_carry_on(project):
    rule = check("sluice.expect_usual", "usual", "fail", metric="mean", column_name="qty", min_history=3)
    project.model("stock", select("qty int", 10), rule)
    for _ in range(3):
        project.dbt("run")
    kept = [name for name in project.query("select * from @stock__metrics")[0] if name != "blended"]
    project.query(f"create table @earlier as select {', '.join(kept)} from @stock__metrics")
    project.query("drop table @stock__metrics")
    project.query("create table @stock__metrics as select * from @earlier")
    project.model("stock", select("qty int", 1000), rule)
    project.dbt("run", failed={"stock": "error"})
    assert project.column("stock__metrics", "measured") == [10, 10, 10, 1000]


async def test_a_held_row_names_the_row_that_it_would_replace_as_format_2_does(case):
    """A replay compares this stored value with one that it works out, so the way to work it out must not change."""
    columns = "id int, price decimal(6,2), name text, note text"
    config = {"materialized": "incremental", "incremental_strategy": "merge", "unique_key": "id"}
    case.define(select(columns, (1, 2.5, "Zoë", None)), expect("priced", "price > 0", "quarantine"), **config)
    await case.build()
    case.offer(select(columns, (1, -1, "Zoë", None)))
    await case.build()

    def md5(text):
        return hashlib.md5(text.encode()).hexdigest()

    parts = [md5(column)[:8] + md5(text) for column, text in [("id", "1"), ("name", "Zoë"), ("price", "2.5")]]
    assert case.held("_sluice_replaces") == [md5("".join(parts))]


@pytest.mark.engines("postgres")
def test_a_not_null_of_format_3_stays_while_its_test_does(project):
    marker = "sluice_has_qty_" + hashlib.md5(b"not null: qty").hexdigest()[:8]
    project.query(f"create schema {project.schema}")
    project.query(f"create table @stock (qty int not null, constraint {marker} check (qty is not null))")
    stock = Model(project, "stock")
    config = {"materialized": "incremental", "post_hook": "{{ sluice.apply_constraints() }}"}
    nullable = f"select is_nullable from information_schema.columns where table_schema = '{project.schema}'"

    stock.define(select("qty int", 1), check("not_null", "renamed", column_name="qty"), **config)
    project.dbt("build")
    assert project.query(nullable) == [{"is_nullable": "NO"}]
    stock.define(select("qty int", None), **config)
    project.dbt("build")
    assert stock.rows() == [None, 1]
