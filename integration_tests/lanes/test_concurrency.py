"""dbt processes that run at once: one for each model in a new schema, or an operation in the middle of a build."""

import json
import time
from functools import partial

import pytest

from harness.declare import expect, select
from harness.faults import pause


@pytest.mark.engines("postgres", "databricks", "snowflake", "bigquery")
def test_eight_succeed_and_every_event_is_there(project):
    names = [f"m{i}" for i in range(8)]
    for i, name in enumerate(names, 1):
        project.model(name, select("n int", i, -i), expect(f"{name}_positive", "n > 0", "quarantine"))
    started = [project.start("build", "--select", name, target=f"target_{name}") for name in names]
    runs = [command.wait() for command in started]

    assert [run.output for run in runs if not run.ok] == []
    logged = sorted((row["dataset"], row["event_type"], row["outcome"]) for row in project.events())
    assert logged == [(name, kind, "written") for name in names for kind in ("rule", "write")]
    assert [project.column(f"{name}__quarantine", "n") for name in names] == [[-i] for i in range(1, 9)]
    assert project.relations() == {*names, *(f"{name}__quarantine" for name in names), "sluice_event_log"}


@pytest.mark.engines("databricks")
def test_the_claim_of_a_killed_run_is_outwaited_and_removed(project):
    project.query(f"create schema {project.schema}")
    project.query("create view @sluice_event_log__claim_0 as select 1 as claim")
    project.model("m", select("n int", 1, -1), expect("positive", "n > 0", "drop"))
    project.dbt("run")
    assert [row["outcome"] for row in project.events("m", "write")] == ["written"]
    assert project.relations() == {"m", "sluice_event_log"}


@pytest.mark.engines("postgres", "databricks", "snowflake", "bigquery")
@pytest.mark.parametrize("materialized", ["table", "incremental"])
def test_an_operation_in_the_middle_of_a_build_loses_neither_the_decision_nor_a_row(project, materialized):
    """The build has judged its rows without the decision when the operation starts."""
    config = {"materialized": materialized, "unique_key": "n"}
    project.model("m", select("n int", 1, -1, -2), expect("positive", "n > 0", "quarantine"), **config)
    project.dbt("run")
    project.write("models/m.sql", select("n int", 1, -1, -2, 3, -3))
    paused = project.folder / "paused"
    build = project.start(
        "run", target="build", before=partial(pause, project.engine.name, "as _sluice_unheld|_sluice__first_at", paused)
    )
    while not paused.exists():
        assert build.process.is_alive(), build.output.read_text()
        time.sleep(0.05)

    arguments = json.dumps({"model": "m", "where": "n = -1", "reason": "A test"})
    operation = project.start("run-operation", "sluice.discard", "--args", arguments, target="operation")
    waiting = "select 1 from pg_locks where locktype = 'advisory' and not granted"
    while operation.process.is_alive() and not (project.engine.name == "postgres" and project.query(waiting)):
        time.sleep(0.05)
    paused.unlink()
    assert [run.output for run in (build.wait(), operation.wait()) if not run.ok] == []

    project.dbt("run")
    assert (project.column("m", "n"), project.column("m__quarantine", "n")) == ([1, 3], [-3, -2])
    assert project.rows("m__decisions", "n, _sluice_decision") == [(-1, "discard")]
