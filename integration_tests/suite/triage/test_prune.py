"""Old events go, and what sluice reads of the log stays."""

from collections import Counter

from harness.declare import check
from harness.operations import operate
from suite.shorthand import BLOCKING, STRICT, amounts


def test_prune_keeps_verdicts_and_baselines_and_names_copies_without_a_model(project):
    usual = check("sluice.expect_usual_volume", "usual", "warn")
    project.model("watched", amounts((1, 1)), usual)
    project.model("gone", amounts((1, -1), (2, 2)), STRICT)
    project.model("orders", amounts((1, 1), (2, -2)), check("not_null", "given", "drop", column_name="nullif(amt, -2)"))
    for _ in range(2):
        project.dbt("run")
    for suffix in ("sql", "yml"):
        (project.folder / f"models/gone.{suffix}").unlink()
    project.model("stopped", amounts((1, -1)), BLOCKING)
    project.dbt("run", "--select", "stopped", failed={"stopped": "error"})
    project.query("create table @mine__quarantine as select 1 as id")
    project.query("update @sluice_event_log set event_time = event_time - interval '100' day where true")
    columns = "event_time, invocation_id, event_type, dataset, node_id"
    for run in ("a", "b"):
        values = f"timestamp '2020-01-01 00:00:00', '{run}', 'write', 'theirs', 'model.another.theirs'"
        project.query(f"insert into @sluice_event_log ({columns}) values ({values})")
    before = project.events()

    calls = [("prune", {"older_than": "101d"}), ("prune", {"older_than": " 90 Days ", "dry_run": True})]
    recent, counted = operate(project, *calls)
    assert "removed 0 events" in recent.text and "5 events from before" in counted.text
    assert project.events() == before

    (said,) = operate(project, ("prune", {"older_than": {"count": 90, "period": "day"}}))
    assert "removed 5 events" in said.text
    named = said.text.lower()
    assert "gone__quarantine" in named and "mine__" not in named and "stopped__" not in named
    writes = Counter(row["dataset"] for row in project.events(None, "write"))
    assert writes == {"watched": 2, "orders": 1, "gone": 1, "stopped": 1, "theirs": 2}
    assert project.dbt("test", "--select", "orders").verdict("given") == ("warn", 1)
