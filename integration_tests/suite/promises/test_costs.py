"""What a clean write costs dbt and DuckDB, in counts. docs/development/benchmark.md repeats these figures.

Each is the most that is allowed. Lower it when a change gains something, so that no later one can give that back.
"""

import re
from functools import partial

import duckdb
import pytest

from harness.declare import check, expect, select
from harness.macro_calls import note_calls, read_calls
from harness.statements import statements_of
from suite.shorthand import MERGE

pytestmark = pytest.mark.engines("duckdb")

CONFIGS = {"table": {}, "merge": MERGE}
LINES = {"table": 1202, "merge": 1410}
STATEMENTS = {"table": 5, "merge": 7}
CALLS_FOR_A_RULE = {"not_null": 9, "accepted_values": 10, "expect": 9}
FEW, MANY = 2, 12
ROWS = select(", ".join(["id int"] + [f"c{number} int" for number in range(MANY)]), [1] * (MANY + 1))


def simple_rule(kind, model, number, action="quarantine"):
    name, column = f"{model}_{number}", f"c{number}"
    if kind == "expect":
        return expect(name, f"{column} > 0", action)
    return check(kind, name, action, column_name=column, **({"values": [1, 2]} if kind == "accepted_values" else {}))


def calls_of(project, *command):
    journal = project.folder / "calls.txt"
    project.dbt(*command, before=partial(note_calls, journal))
    return read_calls(journal)


@pytest.fixture(scope="module")
def built(new_project):
    """A table and a merge with two `not_null` rules, and the same two without."""
    project = new_project()
    for kind, config in CONFIGS.items():
        project.model(kind, ROWS, *(simple_rule("not_null", kind, number) for number in range(FEW)), **config)
        project.model(f"plain_{kind}", ROWS, **config)
    project.dbt("run")
    return project


@pytest.mark.parametrize("kind", CONFIGS)
def test_a_clean_build_compiles_few_lines(built, kind):
    calls = calls_of(built, "build", "--select", kind)
    assert calls.by_macro["_gate"] == 1
    assert calls.lines <= LINES[kind]


@pytest.mark.parametrize("kind", CONFIGS)
def test_a_clean_build_adds_few_statements(built, kind):
    built.dbt("build")

    def sent(model):
        calls = statements_of(f"model.shop.{model}", built.debug_log())
        return sum(len(duckdb.extract_statements(call)) for call in calls)

    assert 0 < sent(kind) - sent(f"plain_{kind}") <= STATEMENTS[kind]


@pytest.mark.parametrize("by_default", [False, True], ids=["declared", "default"])
@pytest.mark.parametrize("kind", CALLS_FOR_A_RULE)
def test_a_further_rule_takes_few_calls(project, kind, by_default):
    project.configure(data_tests={"+meta": {"default_on_violation": "quarantine"}} if by_default else None)
    for model, count in [("few", FEW), ("many", MANY)]:
        rules = [simple_rule(kind, model, number, None if by_default else "quarantine") for number in range(count)]
        project.model(model, ROWS, *rules)
    project.dbt("run")
    few, many = (calls_of(project, "run", "--select", model).by_macro.total() for model in ("few", "many"))
    assert len(project.events("many", "rule")) == 2 * MANY
    assert 0 < (many - few) / (MANY - FEW) <= CALLS_FOR_A_RULE[kind]


def test_only_selected_models_are_planned_and_each_shape_once(built):
    calls = calls_of(built, "build", "--select", "table").by_macro
    assert (calls["_new_plan"], calls["_shape_of"], calls["_rules_of_test"]) == (1, 1, FEW)


def test_a_test_run_reads_the_log_once_and_sends_one_query_for_each_test(built):
    built.dbt("test")
    log = built.debug_log()
    nodes = set(re.findall(r"On ([\w.]+):", log))
    sent = {
        node: [sql for sql in statements_of(node, log) if "select" in sql.lower() and "duckdb_databases" not in sql]
        for node in nodes
    }
    assert [len(queries) for node, queries in sent.items() if node.startswith("test.")] == [1] * 2 * FEW
    assert sum("event_type = 'rule'" in sql for queries in sent.values() for sql in queries) == 1
