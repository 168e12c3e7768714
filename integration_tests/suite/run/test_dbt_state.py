"""Models that dbt State reuses. Its service decides which, so a stand-in gives the results that its plugin gives."""

from functools import partial

import pytest

from harness.dbt_state import reusing
from harness.declare import expect
from harness.operations import operate
from suite.shorthand import LOOSE, MERGE, STRICT, amounts, picking

pytestmark = pytest.mark.engines("duckdb", "postgres")

ROWS = amounts((1, 1), (2, -2), (3, 30))
SMALL = expect("small", "amt < 10", "drop")
ON_2 = {"where": "id = 2", "reason": "Asked billing."}
# The plugin's usual result, and the one that it gives on request and that dbt 2.0 gives.
FORMS = {"plugin": ("success", "NO-OP (within tolerance)"), "reused": ("reused", "No new changes")}
# Each model's rules before and after, and what its table then lacks.
CHANGES = {
    "added": ([STRICT], [STRICT, SMALL], "the rule small"),
    "first": ([], [SMALL], "the rule small"),
    "loosened": ([STRICT], [LOOSE], "the change to the rule positive"),
    "hardened": ([expect("positive", "amt > 0", "warn")], [STRICT], "the change to the rule positive"),
    "removed": ([STRICT, SMALL], [STRICT], "the rows that its former rule small withheld"),
    "last": ([SMALL], [], "the rows that its former rule small withheld"),
}


def refusals(project, before=reusing, **options):
    """What the run says of each model for which it fails."""
    lines = project.dbt("run", ok=False, before=before, **options).output.splitlines()
    found = (line.strip(" -").partition(": dbt State reused its table, which lacks ") for line in lines)
    return {model: lacks.partition(". Build it")[0] for model, _, lacks in found if lacks}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_reused_model_is_no_failure_and_its_tests_report_its_last_write(project, form):
    project.model("orders", ROWS, STRICT)
    project.model("shadowed", ROWS, expect("watched", "amt > 0", "drop", meta={"shadow": True}, severity="warn"))
    project.model("plain", ROWS)
    project.dbt("build")
    run = project.dbt("build", before=partial(reusing, *form))
    assert run.verdict("positive") == ("warn", 1)
    assert "dbt State" not in run.output and "round the gate" not in run.output
    assert len(project.events("orders", "write")) == 1


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_changed_rule_fails_the_run_until_the_model_is_built(project, form):
    for when in (0, 1):
        for name, states in CHANGES.items():
            project.model(name, ROWS, *states[when])
        if when == 0:
            project.dbt("run")
    assert refusals(project, partial(reusing, *form)) == {name: states[2] for name, states in CHANGES.items()}
    project.dbt("run")
    assert "dbt State" not in project.dbt("run", before=partial(reusing, *form)).output


def test_a_rule_that_comes_back_is_not_taken_for_applied(project):
    for rules in ([STRICT], []):
        project.model("orders", ROWS, *rules)
        project.dbt("run")
    project.model("orders", ROWS, STRICT)
    assert refusals(project) == {"orders": "the rule positive"}


def test_a_decision_and_its_undoing_fail_the_run_until_the_model_is_built(project):
    project.model("orders", ROWS, STRICT)
    project.dbt("run")
    (accepted,) = operate(project, ("accept", {"model": "orders", **ON_2}))
    assert refusals(project) == {"orders": "the latest decisions"}
    project.dbt("run")
    project.dbt("run", before=reusing)
    assert project.column("orders", "id") == [1, 2, 3]

    operate(project, ("undo", {"model": "orders", "decision": accepted.decision, "reason": "A mistake."}))
    assert refusals(project) == {"orders": "the latest decisions"}


def test_a_waiver_that_has_ended_fails_the_run(project):
    project.model("orders", ROWS, STRICT)
    project.dbt("run")
    operate(project, ("accept", {"model": "orders", "until": "2999-01-01", **ON_2}))
    project.dbt("run")
    project.dbt("run", before=reusing)
    written = project.events("orders", "write")[-1]["event_time"]
    project.query(f"update @orders__decisions set _sluice_until = timestamp '{written}' + interval '1 microsecond'")
    assert refusals(project) == {"orders": "the latest decisions"}


def test_a_replay_or_the_end_of_an_override_is_not_passed_over(project):
    project.model("orders", ROWS, STRICT, **MERGE)
    project.dbt("run")
    assert refusals(project, sluice_replay=True) == {"orders": "the replay"}
    project.dbt("run", sluice_override="warn")
    assert refusals(project) == {"orders": "the change to the rule positive"}


def test_a_cloned_table_gets_a_warning_and_its_tests_look_at_it(project):
    project.model("cloned", ROWS)
    project.dbt("run")
    project.model("cloned", ROWS, SMALL)
    run = project.dbt("build", failed={"small": "fail"}, before=partial(reusing, message="CLONE"))
    assert "cloned: dbt State reused its table, which may lack the rule small." in run.output


def test_a_message_that_only_begins_like_the_plugins_is_no_reuse(project):
    project.model("orders", ROWS, STRICT)
    project.dbt("run")
    run = project.dbt("run", ok=False, before=partial(reusing, message="CLONED 3 files"))
    assert "orders: it has rules, but its write went round the gate" in run.output


def test_a_reused_model_has_not_caught_up_with_released_rows(project):
    project.model("orders", ROWS, STRICT, **MERGE)
    newer = "not {{ sluice.is_behind() }} and id > 3 or {{ sluice.is_behind() }}"
    project.model("child", picking("select * from {{ ref('orders') }}", newer), **MERGE)
    project.dbt("run")
    operate(project, ("accept", {"model": "orders", **ON_2}))
    project.dbt("run", before=partial(reusing, only=["child"]))
    assert project.column("child", "id") == [1, 3]
    project.dbt("run")
    assert project.column("child", "id") == [1, 2, 3]
