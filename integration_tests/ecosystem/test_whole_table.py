"""Tests that judge a whole table run at the gate by their real macros, and say there what they say afterwards."""

import pytest
import yaml

from ecosystem.cases import FOLDER
from harness.declare import check, select

MEAN = "dbt_expectations.expect_column_mean_to_be_between"
COLUMN_SET = "dbt_expectations.expect_table_columns_to_match_set"
MATERIALIZATIONS = ("table", "incremental")
COLUMNS = "id int, shop text, qty int, item text, note text, sold_on date"
ROWS = [
    (1, "a", 10, "tea", None, "2024-01-01"),
    (2, "a", 20, "Tea", None, "2024-01-02"),
    (3, "b", 20, "jam", None, "2024-01-03"),
    (4, "b", 40, "jam", None, "2024-01-04"),
]
OTHER_MODELS = {
    "twin": select(COLUMNS, *ROWS),
    "longer": select(COLUMNS, *ROWS, (5, "b", 1, "jam", None, "2024-01-05")),
    "narrower": select("id int", 1),
}
SALES = "".join(f"-- depends_on: {{{{ ref('{name}') }}}}\n" for name in OTHER_MODELS) + select(COLUMNS, *ROWS)
WHOLE_TABLE = {
    f"{case['test'].partition('.')[2]}_{n}": case
    for n, case in enumerate(yaml.safe_load((FOLDER / "whole_table.yml").read_text()))
}


def sales_project(project, action, *outcomes):
    """Give `sales` each test once per outcome."""
    tests = [
        check(case["test"], f"{name}_{outcome}", action, **{**case["passes"], **case[outcome]})
        for name, case in WHOLE_TABLE.items()
        for outcome in outcomes
    ]
    for name, sql in OTHER_MODELS.items():
        project.model(name, sql)
    project.model("sales", SALES, *tests)
    return project


@pytest.fixture(scope="module")
def real(with_peers):
    project = sales_project(with_peers(sluice=False), None, "passes", "fails")
    return project.dbt("build", failed={f"{name}_fails": "fail" for name in WHOLE_TABLE})


@pytest.fixture(scope="module")
def shop(with_peers):
    project = sales_project(with_peers(), "warn", "passes", "fails")
    for materialized in MATERIALIZATIONS:
        name = f"stock_{materialized}"
        mean = check(MEAN, f"{name}_mean", "fail", column_name="qty", max_value=20)
        shape = check(COLUMN_SET, f"{name}_shape", "fail", column_list=["qty"])
        project.model(name, select("qty int", 10, 30), mean, shape, materialized=materialized)
    return project


@pytest.fixture(scope="module")
def first_run(shop):
    """None of the tables exists yet."""
    return shop.dbt("run")


@pytest.fixture(scope="module")
def gated(shop, first_run):
    return {event["name"]: (event["status"], event["failed_records"]) for event in shop.events("sales", "rule")}


@pytest.mark.parametrize("name", WHOLE_TABLE)
def test_the_real_test_passes_and_fails_as_listed(real, name):
    statuses = [real.status(f"{name}_passes"), real.status(f"{name}_fails")]
    assert statuses == ["pass", "fail"], real.message(f"{name}_passes")


@pytest.mark.parametrize("name", WHOLE_TABLE)
def test_the_gate_counts_what_the_real_test_counts(real, gated, name):
    assert gated[f"{name}_passes"] == ("pass", 0)
    assert gated[f"{name}_fails"] == ("warn", real.verdict(f"{name}_fails")[1])


@pytest.mark.parametrize("materialized", MATERIALIZATIONS)
def test_a_failure_leaves_the_last_good_table(shop, first_run, materialized):
    name = f"stock_{materialized}"
    shop.write(f"models/{name}.sql", select("qty int, price int", (10, 1), (90, 1)))
    message = shop.dbt("run", "--select", name, failed={name: "error"}).message(name)
    assert f"{name}_mean" in message
    assert f"{name}_shape" in message
    assert shop.rows(name) == [(10,), (30,)]


def test_an_unknown_argument_stops_the_write(shop):
    varies = check("dbt_utils.not_constant", "varies", "warn", column_name="qty", by=1)
    shop.model("misdeclared", select("qty int", 1), varies)
    assert "takes no keyword argument 'by'" in shop.dbt("run", "--select", "misdeclared", ok=False).output
    assert "misdeclared" not in shop.relations()
