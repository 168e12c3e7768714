"""An adapter that sluice does not know."""

import pytest

from harness.declare import expect
from harness.project import DISPATCH
from suite.shorthand import STRICT, amounts

pytestmark = pytest.mark.engines("duckdb")


def test_ordinary_tests_work_and_a_rule_is_refused_by_name(project):
    project.configure(dispatch=[*DISPATCH, {"macro_namespace": "sluice", "search_order": ["shop", "sluice"]}])
    project.write("macros/engine.sql", "{% macro default__engine() %}{{ return({}) }}{% endmacro %}")
    project.model("orders", amounts((1, 1), (2, -2)), STRICT)
    assert "orders, rule positive: sluice does not know the adapter" in project.dbt("build", ok=False).output
    assert project.relations() == set()

    project.model("orders", amounts((1, 1), (2, -2)), expect("positive", "amt > 0"))
    assert project.dbt("build", failed={"positive": "fail"}).verdict("positive") == ("fail", 1)
