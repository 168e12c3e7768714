"""What only Postgres asks of sluice."""

import pytest

from harness.declare import check, expect, select
from harness.operations import operate
from suite.shorthand import MERGE, STRICT, amounts

pytestmark = pytest.mark.engines("postgres")


def test_sluices_tables_can_be_in_a_publication(project):
    project.query(f"create schema {project.schema}")
    project.query(f"create publication {project.schema} for tables in schema {project.schema}")
    for rows in [[(1, 1), (2, -2), (3, -3)], [(2, 2), (4, -4)]]:
        project.model("whole", amounts(*rows), STRICT)
        identity = "alter table {{ this }} replica identity full"
        project.model("merged", amounts(*rows), expect("stocked", "amt > 0", "quarantine"), post_hook=identity, **MERGE)
        project.dbt("run")
    why = {"model": "merged", "where": "id = 3", "reason": "Asked"}
    said = operate(project, ("discard", why), ("erase", why), ("prune", {"older_than": "0 days"}))
    assert [each.ok for each in said] == [True] * 3, said[-1].text
    assert project.column("whole__quarantine", "id") == project.column("merged__quarantine", "id") == [4]


def test_many_rules_that_are_all_broken_fit(project):
    halves = [{f"r{half}_{number}": f"id > {-number}" for number in range(510)} for half in range(2)]
    tests = [check("sluice.expect_all", f"half_{at}", "quarantine", rules=rules) for at, rules in enumerate(halves)]
    project.model("many", select("id int", 1, -5000), *tests)
    project.dbt("run")
    assert project.rows("many__quarantine", "cardinality(_sluice_rules)") == [(1020,)]


@pytest.mark.parametrize("config", [{}, {"materialized": "incremental"}], ids=["table", "append"])
def test_a_row_that_fills_a_page_can_be_held(project, config):
    columns = ", ".join(f"cast(id as bigint) as c{number}" for number in range(1000))
    for ids in [(1,), (2, -2)]:
        project.model(
            "wide",
            f"select {columns} from ({select('id int', *ids)}) as given",
            expect("has_id", "c0 > 0", "quarantine"),
            **config,
        )
        project.dbt("run")
    assert project.column("wide__quarantine", "c999") == [-2]
