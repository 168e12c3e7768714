"""sluice's materialization for tests, beside the real Elementary's."""

import pytest

from harness.declare import TEST_MATERIALIZATION, check, expect
from harness.statements import names_of_sending_tests
from suite.shorthand import amounts

pytestmark = pytest.mark.engines("duckdb")

RESULTS = {"given": ("pass", 0), "positive": ("warn", 1), "ordinary": ("fail", 1)}


@pytest.fixture(scope="module")
def shop(with_peers, peers):
    project = with_peers()
    project.install("elementary", peers["elementary"])
    tests = [check("not_null", "given", "fail", column_name="id"), expect("positive", "amt > 0", "quarantine")]
    project.model("orders", amounts((1, 1), (2, -2)), *tests, expect("ordinary", "amt > 1"))
    project.dbt("run", "--select", "+elementary_test_results", "+test_result_rows", "+dbt_run_results")
    return project


@pytest.mark.parametrize(
    "call",
    [
        "sluice.test_materialization(elementary.materialization_test_default)",
        "elementary.materialize_test(sluice.test_materialization)",
    ],
)
def test_a_known_result_takes_no_query_and_elementary_records_every_test(shop, call):
    shop.write("macros/test.sql", TEST_MATERIALIZATION.replace("sluice.test_materialization()", call))
    shop.query("delete from @elementary_test_results")
    shop.query("delete from @test_result_rows")
    run = shop.dbt("build", "--select", "orders", failed={"ordinary": "fail"})
    assert {name: run.verdict(name) for name in RESULTS} == RESULTS
    assert names_of_sending_tests(shop.debug_log()) & {"given", "ordinary"} == {"ordinary"}
    recorded = dict(shop.rows("elementary_test_results", "test_alias, status"))
    assert recorded == {name: status for name, (status, _) in RESULTS.items()}
    assert shop.column("test_result_rows", "count(*)") == [1]
