"""Decisions go on applying while their model changes. Where one cannot, the model stops and names it."""

from datetime import datetime

import pytest

from harness.case import Model
from harness.declare import check, expect, select
from harness.operations import operate
from suite.shorthand import APPEND, MERGE, STRICT, amounts, write_profile

ROWS = select(
    "id int, amt int, status text, ts timestamp, note text",
    *(
        (key, amt, status, datetime(2024, 6, key), "a")
        for key, amt, status in [(1, 1, "open"), (2, -2, "open"), (3, 3, "odd"), (4, -4, "open")]
    ),
)
KEY = check("unique", "key", column_name="id")
DECIDED = [(1, 1), (2, 2), (3, 3)]
DECISIONS = [
    ("correct", {"where": "id = 2", "set": {"amt": "-amt"}}),
    ("accept", {"where": "id = 3"}),
    ("discard", {"where": "id = 4"}),
]


def known(*values):
    arguments = {"column_name": "status", "values": list(values)}
    return {"accepted_values": {"arguments": arguments, "config": {"meta": {"on_violation": "quarantine"}}}}


def orders(columns="id, amt, status, ts, note"):
    return f"select {columns} from ({ROWS}) as given"


async def decide(case):
    await case.build()
    return [(await case.operate(kind, reason="Seen", **arguments)).decision for kind, arguments in DECISIONS]


CHANGES = {
    "renamed_column": {"sql": orders("id, amt, status, ts, note as remark")},
    "other_value": {"sql": orders("id, amt, status, ts, 'b' as note")},
    "wider_type": {"sql": orders("cast(id as bigint) as id, cast(amt as decimal(9,2)) as amt, status, ts, note")},
    "new_value": {"tests": [STRICT, known("open", "paid")]},
    "renamed_rule": {"tests": [expect("above_zero", "amt > 0", "quarantine"), known("open")]},
    "blocking_rule": {"tests": [expect("positive", "amt > 0", "fail"), known("open")]},
    "no_rule": {"tests": []},
    "alias": {"alias": "_v2"},
}


@pytest.mark.parametrize("change", CHANGES)
async def test_decisions_on_rows_with_a_key_outlast_a_change(case, change):
    case.define(orders(), STRICT, known("open"), KEY)
    await decide(case)
    changed = {"sql": orders(), "tests": [STRICT, known("open")], "alias": ""} | CHANGES[change]
    case.define(changed["sql"], *changed["tests"], KEY, alias=case.name + changed["alias"])
    outcome = await case.build()
    model = Model(case.project, case.name + changed["alias"])
    assert (model.rows("id, amt"), model.held("id")) == (DECIDED, [])
    assert {outcome.run.status(name) for name in outcome.run.results} == {"success", "pass"}
    assert not changed["alias"] or case.relations() == {""}


async def test_decisions_outlast_a_load_time(case):
    case.define(orders("*, {{ dbt.current_timestamp() }} as loaded_at"), STRICT, known("open"), **MERGE)
    await decide(case)
    for arguments in [(), ("--full-refresh",)]:
        await case.build(*arguments)
        assert (case.rows("id, amt"), case.held("id")) == (DECIDED, [])


@pytest.mark.parametrize("way_out", [{"quarantine_key": "id"}, {"quarantine_ignore": "note"}], ids=["key", "ignore"])
async def test_without_a_key_a_renamed_column_stops_the_model(case, way_out):
    case.define(orders(), STRICT, known("open"))
    decisions = await decide(case)
    case.offer(CHANGES["renamed_column"]["sql"])
    message = (await case.build(ok=False)).message
    assert all(word in message for word in [*decisions, "sluice.undo", *way_out]) and case.rows("id") == [1]
    case.define(CHANGES["renamed_column"]["sql"], STRICT, known("open"), meta=way_out)
    await case.build()
    assert case.rows("id, amt") == DECIDED


async def test_a_correction_follows_what_it_has_read(case):
    case.define(select("id int, amt int, price int", (1, 1, 1), (2, -2, 20)), STRICT, KEY)
    await case.build()
    await case.operate("correct", where="true", set={"amt": "price"}, reason="Seen")
    case.offer(select("id int, amt int, price int", (1, 1, 1), (2, -2, 30)))
    await case.build()
    assert (case.rows("id"), case.held("price")) == ([1], [30])


async def test_a_waiver_does_not_pass_to_a_rule_that_was_there_beside_it(case):
    small = expect("small", "amt > -100", "quarantine")
    case.define(amounts((1, 1), (2, -200)), STRICT, small)
    await case.build()
    await case.operate("accept", where="true", rules="positive", reason="Seen")
    case.define(amounts((1, 1), (2, -200)), small)
    await case.build()
    assert case.held("id") == [2]


@pytest.mark.parametrize("config", [{}, MERGE, APPEND], ids=["table", "merge", "append"])
async def test_decisions_apply_in_shadow(case, config):
    case.define(orders(), STRICT, known("open"), **config)
    await decide(case)
    if config == APPEND:
        case.offer(orders() + " where id > 1")
    await case.dbt("run", sluice_override="shadow")
    assert case.rows("id, amt") == DECIDED


async def test_a_discard_of_equal_copies_needs_its_rule(case):
    once = check("unique", "once", "quarantine", {"meta": {"keep_one_copy": True}}, column_name="id")
    case.define(amounts((1, 1), (1, 1)), once)
    await case.build()
    decision = (await case.operate("discard", where="true", reason="Seen")).decision
    case.define(amounts((1, 1), (1, 1)))
    assert decision in (await case.build(ok=False)).message and case.rows() == [(1, 1)]


async def test_a_model_with_decisions_does_not_become_a_view(case):
    case.define(orders(), STRICT, known("open"))
    decisions = await decide(case)
    case.define(orders(), STRICT, materialized="view")
    # BigQuery's adapter refuses the change itself, before sluice is asked.
    cause = "Trying to create view" if case.project.engine.name == "bigquery" else decisions[0]
    assert cause in (await case.build(ok=False)).message and case.rows("id") == [1]


def decide_in(project):
    project.dbt("build")
    calls = [(kind, {"model": "orders", "reason": "Seen", **arguments}) for kind, arguments in DECISIONS]
    assert all(said.ok for said in operate(project, *calls))


def test_the_tables_follow_the_quarantine_schema_there_and_back(project):
    project.model("orders", orders(), STRICT, known("open"))
    decide_in(project)
    project.dbt("build", sluice_quarantine_schema=f"{project.schema}_held")
    assert (project.rows("orders", "id, amt"), project.relations()) == (DECIDED, {"orders", "sluice_event_log"})
    project.dbt("build")
    assert (project.rows("orders", "id, amt"), project.relations(f"{project.schema}_held")) == (DECIDED, set())


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("way", ["defer", "clone"])
def test_the_decisions_of_production_apply_in_another_environment(project, way):
    write_profile(project, test={}, ci={"schema": f"{project.schema}_ci"})
    project.model("orders", orders(), STRICT, known("open"))
    decide_in(project)
    project.dbt("build")
    project.write("state/manifest.json", (project.folder / "target/manifest.json").read_text())
    if way == "clone":
        project.dbt("clone", "--target", "ci", "--state", "state")
    flags = ["--target", "ci", *["--defer", "--state", "state"] * (way == "defer")]
    for command in ("test", "build", "test"):
        run = project.dbt(command, *flags)
        assert {run.status(name) for name in run.results} <= {"success", "pass"}
    assert len(project.query(f"select id from {project.schema}_ci.orders")) == 3
    assert len(project.rows("orders__decisions", "id")) == 3
