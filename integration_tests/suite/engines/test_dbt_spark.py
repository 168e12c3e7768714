"""dbt-spark gets the same dialect as dbt-databricks, through its own session connection."""

import pytest

from harness.case import Model
from harness.declare import check, expect, select
from harness.engines import engine_named
from harness.project import Project


@pytest.mark.engines("databricks")
def test_the_gate_and_the_constraints_work_on_delta(engine, tmp_path):
    if engine.output("unused", tmp_path)["host"] != "127.0.0.1":
        pytest.skip("dbt-spark's session connection needs the local Spark")
    project = Project(engine_named("spark"), tmp_path, threads=1, models={"shop": {"+file_format": "delta"}})
    merged, gold = Model(project, "merged"), Model(project, "gold")
    rules = [expect("stocked", "qty > 0", "quarantine"), check("not_null", "has_id", "drop", column_name="id")]
    config = {"materialized": "incremental", "incremental_strategy": "merge", "unique_key": "id"}
    merged.define(
        select("id int, qty int", (1, 1), (2, -2)), *rules, **config, post_hook="{{ sluice.apply_constraints() }}"
    )
    gold.define(f"select * from {merged.sql}", expect("small", "qty < 9", "fail"))
    project.dbt("build")

    merged.offer(select("id int, qty int", (1, -1), (2, 20), (None, 3)))
    project.dbt("build", failed={"gold": "error"})
    assert (merged.rows(), merged.held("id, qty")) == ([(1, 1), (2, 20)], [(1, -1)])
    assert merged.refuses("null, 1") and merged.refuses("3, -3")
    assert (gold.rows(), gold.blocked("qty")) == ([(1, 1)], [20])
