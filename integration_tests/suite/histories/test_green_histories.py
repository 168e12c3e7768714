"""Drawn projects whose tests all pass. Under a default and in shadow, each must equal its twin without sluice.

A project is drawn with more tests than hold. Plain dbt then says which of them pass after every load, and only those
are kept. Each model is one history, and there is one for every two histories of a model with rules.
"""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import pytest
from hypothesis import strategies as st

from harness.declare import check, select
from harness.sampling import SEED
from suite.histories.drawing import COUNT, IN_ONE_PROJECT, drawn

LOADS = 3
COLUMNS = "id int, parent int, code text, amt int, ts timestamp"
RANGE = ["--event-time-start", "2024-01-01", "--event-time-end", "2024-01-03"]
MACROS = """
{% macro default__test_accepted_values(model, column_name, values, quote=true) %}
  select {{ column_name }} from {{ model }} where lower({{ column_name }}) not in ('{{ values | join("', '") }}')
{% endmacro %}
"""
HELPERS = """
{% macro mend(relation) %} update {{ relation }} set amt = 0 where amt is null {% endmacro %}
{% test shares_add_up(model) %} select 1 as found from {{ model }} having count(*) < 2 {% endtest %}
"""
MERGE = {"materialized": "incremental", "incremental_strategy": "merge", "unique_key": "id"}
CONFIGS = {
    "table": {"materialized": "table"},
    "view": {"materialized": "view"},
    "append": {"materialized": "incremental", "incremental_strategy": "append"},
    "merge": MERGE,
    "merge_but_amt": {**MERGE, "merge_exclude_columns": ["amt"]},
    "merge_only_code": {**MERGE, "merge_update_columns": ["code"]},
    "delete_insert": {**MERGE, "incremental_strategy": "delete+insert"},
    "microbatch": {
        "materialized": "incremental",
        "incremental_strategy": "microbatch",
        "event_time": "ts",
        "batch_size": "day",
        "begin": "2024-01-01",
    },
}
HOOKS = [None, None, None, "{{ mend(this) }}", "delete from {{ this }} where parent > 3"]
THRESHOLDS = [
    {},
    {},
    {},
    {"warn_if": ">5", "error_if": ">10"},
    {"severity": "warn", "warn_if": ">5"},
    {"where": "id < 4"},
]
TESTS = [
    ("not_null", {"column_name": "amt"}),
    ("not_null", {"column_name": "id"}),
    ("unique", {"column_name": "id"}),
    ("unique", {"column_name": "code"}),
    ("accepted_values", {"column_name": "code", "values": list("abcdef")}),
    ("relationships", {"column_name": "parent", "to": "ref('parents')", "field": "id"}),
    ("shares_add_up", {}),
]


@dataclass(frozen=True)
class Green:
    """A model, the rows of its source in each load, and its tests. A snapshot of it records deletions."""

    kind: str
    hook: str | None
    loads: tuple[tuple[tuple, ...], ...]
    tests: tuple[tuple[str, dict, dict], ...]
    has_snapshot: bool


@st.composite
def green_models(draw):
    chance = draw(st.randoms(use_true_random=True))
    kind, loads = chance.choice(list(CONFIGS)), []
    for load in range(LOADS):
        ids = [key + 10 * load * (kind == "append") for key in chance.sample(range(1, 6), chance.randint(2, 4))]
        codes = [chance.choice([code, code, code, code.upper()]) for code in chance.sample("abcdef", len(ids))]
        values = [(chance.choice([1, 2, 3] * 4 + [9]), chance.choice([1, 2, 3] * (3 - load) + [None])) for _ in ids]
        times = [datetime(2024, 1, 1, 1) + timedelta(days=chance.randrange(2)) for _ in ids]
        rows = zip(ids, codes, values, times, strict=True)
        loads.append(tuple((key, parent, code, amt, ts) for key, code, (parent, amt), ts in rows))
    tests = tuple((test, arguments, chance.choice(THRESHOLDS)) for test, arguments in TESTS)
    hook = None if kind in ("view", "microbatch") else chance.choice(HOOKS)
    return Green(kind, hook, tuple(loads), tests, kind in ("table", "view") and chance.random() < 0.5)


def config_of(engine, green):
    config = CONFIGS[green.kind] | ({"post_hook": green.hook} if green.hook else {})
    if green.kind == "microbatch" and engine.name == "postgres":
        return config | {"unique_key": "id"}
    return config


def define(project, models, load, kept):
    project.model("parents", select("id int", 1, 2, 3))
    for name, green in models.items():
        project.model(f"{name}_source", select(COLUMNS, *green.loads[load]), event_time="ts")
        tests = [
            check(test, f"{name}_{number}", None, config, **arguments)
            for number, (test, arguments, config) in enumerate(green.tests)
            if kept is None or f"{name}_{number}" in kept
        ]
        sql = f"-- depends_on: {{{{ ref('parents') }}}}\nselect * from {{{{ ref('{name}_source') }}}}"
        project.model(name, sql, *tests, **config_of(project.engine, green))
        if green.has_snapshot:
            settings = {"unique_key": "id", "strategy": "check", "check_cols": ["amt"], "hard_deletes": "invalidate"}
            project.snapshot(f"{name}_history", f"select * from {{{{ ref('{name}') }}}}", **settings)


def contents(project, models):
    with project.engine.many_queries(project.output):
        present, found = project.relations(), {}
        for name in models:
            history = (
                project.rows(f"{name}_history", "id, amt, dbt_valid_to is null") if f"{name}_history" in present else []
            )
            found[name] = (Counter(project.rows(name)) if name in present else None, Counter(history))
    return found


def live_through(project, models, overridden, kept=None):
    """The tables after each load and after a rebuild of `parents` alone, and the status of each node in each load."""
    project.write("macros/own.sql", HELPERS + MACROS * overridden)
    tables, statuses = [], []
    for load in range(LOADS):
        define(project, models, load, kept)
        commands = [["run", *RANGE], ["snapshot"], ["test"]] if kept is None else [["build", *RANGE]]
        runs = [project.dbt(*command, ok=None) for command in commands]
        assert runs[0].results, runs[0].output
        statuses.append({name: (run.status(name), run.message(name)) for run in runs for name in run.results})
        tables.append(contents(project, models))
    project.dbt("run", "--select", "parents")
    return [*tables, contents(project, models)], statuses


MODELS = drawn(max(1, COUNT // 2), SEED, green_models())
PROJECTS = range(0, len(MODELS), IN_ONE_PROJECT)


@pytest.mark.engines("duckdb", "postgres", "databricks")
@pytest.mark.parametrize(
    "first", [pytest.param(at, id=f"{SEED}.{at}", marks=pytest.mark.project(at)) for at in PROJECTS]
)
def test_a_green_project_stays_as_it_is(new_project, first):
    models = {f"m{number}_{green.kind}": green for number, green in enumerate(MODELS[first : first + IN_ONE_PROJECT])}
    plain, overridden = new_project().without_sluice(), first // IN_ONE_PROJECT % 2 == 0
    if plain.engine.name == "databricks":  # Open-source Delta cannot replace a range by name.
        models = {
            name: replace(green, kind="merge") if green.kind == "microbatch" else green
            for name, green in models.items()
        }
    expected, statuses = live_through(plain, models, overridden)
    assert all(status == "success" for load in statuses for name, (status, _) in load.items() if name in models), (
        statuses
    )
    kept = {name for name in statuses[0] if all(load[name][0] == "pass" for load in statuses)}
    assert kept

    action = ["quarantine", "drop", "fail"][first // IN_ONE_PROJECT % 3]
    for shadow in (False, True):
        project = new_project(data_tests={"+meta": {"default_on_violation": action, "shadow": shadow}})
        tables, statuses = live_through(project, models, overridden, kept)
        assert [found for load in statuses for found in load.items() if found[1][0] not in ("success", "pass")] == []
        assert [
            (name, load) for load in range(LOADS + 1) for name in models if tables[load][name] != expected[load][name]
        ] == []
        assert project.events(event_type="rule"), "no test became a rule"
