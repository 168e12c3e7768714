"""Who may read the copies of a model's rows."""

import pytest

from harness.declare import expect, select

# No other engine here has grants.
pytestmark = [pytest.mark.engines("postgres"), pytest.mark.may_be_empty]

ROWS = select("id int, qty int", (1, -1))
STOCKED = expect("stocked", "qty > 0", "quarantine")


def new_role(case, name):
    role = f"{case.project.schema}_{case.name[:3]}_{name}"
    case.project.query(f"create role {role}")
    return role


def readable_by(case, role):
    granted = f"select table_name from information_schema.table_privileges where grantee = '{role}' order by 1"
    return [row["table_name"].removeprefix(case.name) for row in case.project.query(granted)]


async def test_the_quarantine_gets_the_models_grants(case):
    reader = new_role(case, "reader")
    case.define(ROWS, STOCKED, grants={"select": [reader]})
    await case.build()
    assert readable_by(case, reader) == ["", "__quarantine"]


async def test_it_loses_them_once_the_model_hides_rows_and_gets_them_back_on_request(case):
    reader = new_role(case, "reader")
    config = {"materialized": "incremental", "grants": {"select": [reader]}}
    case.define(ROWS, STOCKED, **config)
    await case.build()

    case.project.query(f"alter table @{case.name} enable row level security")
    run = await case.build()
    assert readable_by(case, reader) == [""]
    assert "row-level security" in run.said

    case.define(ROWS, STOCKED, **config, meta={"quarantine_grants": True})
    await case.build()
    assert readable_by(case, reader) == ["", "__quarantine"]


async def test_it_can_have_grants_of_its_own(case):
    reader, steward = new_role(case, "reader"), new_role(case, "steward")
    case.define(ROWS, STOCKED, grants={"select": [reader]}, meta={"quarantine_grants": {"select": [steward]}})
    await case.build()
    assert (readable_by(case, reader), readable_by(case, steward)) == ([""], ["__quarantine"])
