"""The real tests, with no sluice installed, fail on just the rows that cases.yml says."""

import pytest

from ecosystem.cases import cases_on, each_case, write_model


@pytest.fixture(scope="module")
def verdicts(with_peers):
    project = with_peers(sluice=False)
    tests = []
    for case in cases_on(project):
        tests.append(case.declare(f"{case.name}__kept", rows=case.kept))
        tests += [case.declare(f"{case.name}__{n}", rows=rows) for n, rows in enumerate(case.witnesses)]
    write_model(project, "offered", tests)
    run = project.dbt("build", ok=None)  # Each case checks the status of its own tests.
    assert run.status("offered") == "success", run.output
    return run


@each_case
def test_the_real_test_fails_on_the_listed_rows_only(verdicts, engine, case):
    kept = verdicts.status(f"{case.name}__kept")
    if engine.name in case.real_breaks:
        assert kept == "error"
        return
    assert kept == "pass", verdicts.message(f"{case.name}__kept")
    for n, rows in enumerate(case.witnesses):
        assert verdicts.status(f"{case.name}__{n}") == "fail", rows
