"""With the real packages installed, each case takes all four actions, and the real test passes afterwards."""

import pytest

from ecosystem.cases import HOOK, cases_on, each_case, ids, ids_by_rule, refuses, write_model

MODELS = {"warn": "warned", "drop": "dropped", "quarantine": "quarantined", "fail": "failed"}


@pytest.fixture(scope="module")
def gated(with_peers):
    """One model per action, each with every case as a rule.

    The real tests check the one that quarantines, and the one that drops has constraints.
    """
    project = with_peers()
    cases = cases_on(project)
    for action, model in MODELS.items():
        tests = [case.declare(f"{case.name}__{action}", action) for case in cases]
        if action == "quarantine":
            runnable = [case for case in cases if project.engine.name not in case.real_breaks]
            tests += [case.declare(f"{case.name}__real", tags=["real"]) for case in runnable]
        write_model(project, model, tests, post_hook=[HOOK] if action == "drop" else [])
    project.dbt("run", failed={"failed": "error"})
    return project


@pytest.fixture(scope="module")
def written(gated):
    return {action: set(gated.column(MODELS[action], "id")) for action in ("warn", "drop", "quarantine")}


@pytest.fixture(scope="module")
def held(gated):
    return ids_by_rule(gated, "quarantined__quarantine") | ids_by_rule(gated, "failed__blocked")


@pytest.fixture(scope="module")
def counted(gated):
    return {event["name"]: event["failed_records"] for event in gated.events(event_type="rule")}


@pytest.fixture(scope="module")
def afterwards(gated):
    return gated.dbt("test", "--select", "tag:real")


@each_case
def test_each_action_takes_just_the_listed_rows(written, held, counted, case):
    offered = set(ids(case.kept + case.withheld))
    assert offered <= written["warn"]
    assert sorted(offered & written["drop"]) == sorted(offered & written["quarantine"]) == ids(case.kept)
    assert held[f"{case.name}__quarantine"] == held[f"{case.name}__fail"] == ids(case.withheld)
    assert [counted[f"{case.name}__{action}"] for action in MODELS] == [len(case.withheld)] * 4


@each_case
@pytest.mark.usefixtures("written")  # Read the table before anything is inserted.
def test_a_direct_insert_of_a_violation_is_refused(gated, case):
    assert refuses(gated, "dropped", case.violations[-1]) == case.constraint


def test_fail_writes_nothing(gated):
    assert "failed" not in gated.relations()


def test_the_real_tests_pass_on_what_was_written(gated, afterwards):
    expected = {f"{case.name}__real": "pass" for case in cases_on(gated) if gated.engine.name not in case.real_breaks}
    assert {name: afterwards.status(name) for name in expected} == expected
