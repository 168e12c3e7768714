"""Rules of two models may have one name. `make test-dbt2` runs this on dbt 2.0, which keeps only one such test."""

import os

from suite.shorthand import STRICT, amounts


def test_both_rules_are_enforced_or_the_run_stops_and_names_the_one_that_is_not(project):
    for name in ("orders", "payments"):
        project.model(name, amounts((1, 5), (2, -5)), STRICT)

    if os.environ.get("SLUICE_DBT_2"):
        run = project.dbt("build", ok=None)
        assert not run.ok
        assert "rule positive: another test of the project has this name" in run.output
        assert not project.relations() & {"orders", "payments"}
    else:
        project.dbt("build")
        assert project.column("orders", "id") == project.column("payments", "id") == [1]
