"""Ruled incremental models on the paths that dbt-databricks takes for a current runtime.

Spark parses `REPLACE ON` and the stand-in carries it out, so the rows show what sluice gave to that statement. They do
not show how Databricks runs it.
"""

import os
import re
from importlib import import_module

import pytest

from harness.case import Model
from harness.declare import expect, select
from harness.local_spark.client import VARIABLE
from harness.statements import statements_of

pytestmark = pytest.mark.engines("databricks")

COLUMNS = "id int, shop int, qty int"
FIRST = select(COLUMNS, (1, 1, 10), (2, 1, 20), (3, 2, 30), (4, 2, -40))
SECOND = select(COLUMNS, (1, 1, -11), (2, 1, 21), (5, 1, 50))
DESCRIBED = {"columns": [{"name": "qty", "description": "In stock"}], "persist_docs": {"columns": True}}

# Each strategy's config, the clause of its second write, and the `qty` that the table then has.
STRATEGIES = {
    "append": (DESCRIBED, "by name", [10, 20, 21, 30, 50]),
    "delete+insert": ({"unique_key": "id"}, "replace on", [10, 21, 30, 50]),
    "insert_overwrite": ({"partition_by": "shop"}, "replace on", [21, 30, 50]),
    "replace_where": ({"incremental_predicates": "shop = 1"}, "by name replace where", [21, 30, 50]),
}


@pytest.fixture(scope="module")
def built(new_project):
    """Each strategy's model, and the statements of its two writes."""
    if not os.environ.get(VARIABLE):
        pytest.skip("needs the local Spark, and the target is a workspace")
    runtime = import_module("harness.local_spark.current_runtime")  # It needs the adapter, which other lanes lack.
    project = new_project(threads=4)
    models = {strategy: Model(project, "by_" + strategy.replace("+", "_")) for strategy in STRATEGIES}
    log = ""
    for rows in (FIRST, SECOND):
        for strategy, model in models.items():
            rule = expect(f"{model.name}_stocked", "qty > 0", "quarantine")
            model.define(
                rows, rule, materialized="incremental", incremental_strategy=strategy, **STRATEGIES[strategy][0]
            )
        project.dbt("run", before=runtime.install)
        log += project.debug_log()
    return {strategy: (model, statements_of(f"model.shop.{model.name}", log)) for strategy, model in models.items()}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_newer_statement_gets_only_the_rows_that_pass(built, strategy):
    (model, statements), (_, clause, stored) = built[strategy], STRATEGIES[strategy]
    sent = [" ".join(statement.lower().split()) for statement in statements]
    assert any(re.search(rf"insert into (table )?\S+`{model.name}` (as \w+ )?{clause}", sql) for sql in sent)
    assert (model.rows("qty"), model.held("qty")) == (stored, [-40, -11])
    assert model.writes() == [("written", 4, 3, 1, 1, 0), ("written", 3, 2, 1, 1, 0)]
    assert model.relations() == {"", "__quarantine"}


def test_a_column_comment_goes_to_the_models_own_table(built):
    model, statements = built["append"]
    commented = set(re.findall(r"COMMENT ON COLUMN \S+\.`(\w+)`\.`?(\w+)", "\n".join(statements)))
    assert commented == {(model.name, "qty")}
    described = model.project.query(f"describe @{model.name}")
    assert {row["col_name"]: row["comment"] for row in described}["qty"] == "In stock"
