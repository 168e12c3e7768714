"""`sluice coverage`, with a profile whose warehouse cannot be opened."""

import json

import pytest

from harness.declare import check, expect
from suite.authoring.running import command
from suite.shorthand import write_profile

pytestmark = pytest.mark.engines("duckdb")


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    write_profile(project, test={"path": "no/such/folder/warehouse.duckdb"})
    by_default = check("not_null", "has_shop", None, {"meta": {"default_on_violation": "drop"}})
    columns = [
        {"name": "id", "data_tests": ["unique"]},
        {"name": "shop", "data_tests": [by_default]},
        *({"name": name} for name in ("amount", "note")),
    ]
    project.model("orders", "select 1 as id", expect("paid", "amount > 0 or 'note' = ''", "fail"), columns=columns)
    tested = [{"name": "id", "data_tests": ["not_null"]}]
    project.model("fleeting", "select * from {{ ref('orders') }}", columns=tested, materialized="ephemeral")
    project.model("a_report", "select * from {{ ref('fleeting') }}", tags=["weekly"])
    return project


def test_models_and_columns_with_the_most_depended_on_first(project):
    ended = command("coverage", "--format", "json", "--min-checked", "66", project=project)
    assert ended.exit_code == 0, ended.output
    models = json.loads(ended.stdout)["models"]
    assert [(model["name"], model["dependents"], model["state"], model["could_be_rules"]) for model in models] == [
        ("orders", 2, "enforced", ["unique_orders_id"]),
        ("fleeting", 1, "tested", []),
        ("a_report", 0, "unchecked", []),
    ]
    assert models[0]["columns"] == {"id": "tested", "shop": "enforced", "amount": "enforced", "note": "unchecked"}


def test_a_selection_under_the_minimum_fails(project):
    ended = command(
        "coverage", "-s", "orders", "-s", "tag:weekly", "--by", "column", "--min-enforced", "51", project=project
    )
    assert (ended.exit_code, ended.stderr) == (1, "Error: 2 of 4 columns are enforced, which is under 51%.\n")
    assert ["orders", "2", "id", "tested", "unique_orders_id"] in [line.split() for line in ended.stdout.splitlines()]
    assert "a_report" in ended.stdout and "fleeting" not in ended.stdout
