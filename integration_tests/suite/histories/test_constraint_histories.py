"""Drawn histories of tests and writes, after each of which rows are inserted from outside dbt.

Those inserts are the only judge. `SLUICE_CONSTRAINT_HISTORIES` says how many histories to draw. Every second one
runs without the `dispatch` block.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace

import pytest
from hypothesis import strategies as st

from harness.declare import check, literal, select
from harness.sampling import SEED
from suite.histories.drawing import COUNT, IN_ONE_PROJECT, drawn
from suite.shorthand import APPEND, MERGE

pytestmark = pytest.mark.engines("duckdb", "postgres", "databricks")

HISTORIES = int(os.environ.get("SLUICE_CONSTRAINT_HISTORIES", COUNT))
HOOK = "{{ sluice.apply_constraints() }}"
FAILING_HOOK = "select * from no_such_table"
KINDS = ["append", "append", "merge", "merge", "table", "seed", "snapshot"]
COMMANDS = {"seed": "seed", "snapshot": "snapshot"}
# Each has `id`, `x` and `s`. No test reads `id`.
PROBES = [(800, x, "a") for x in (-9, 0, 3, 70, None)] + [(800, 9, s) for s in ("b", "c", "z", None)]
PROBES += [(800, 0, "b"), (950, 9, "a")]


@dataclass(frozen=True)
class Meaning:
    """What a test declares, and the same in Python."""

    kind: str
    arguments: dict
    allows: Callable


def listed(*values):
    return Meaning("accepted_values", {"column_name": "s", "values": list(values)}, lambda _, s: s in (None, *values))


def condition(sql, allows):
    return Meaning("sluice.expect", {"condition": sql}, lambda x, _: x is not None and allows(x))


VARIANTS = {
    "floor": [
        condition("x > 0", lambda x: x > 0),
        condition("x >= 0", lambda x: x >= 0),
        condition("x > 5", lambda x: x > 5),
        condition("x between -10 and 50", lambda x: -10 <= x <= 50),
        condition("x % 3 = 0 and abs(x) < 60", lambda x: x % 3 == 0 and abs(x) < 60),
    ],
    "listed": [listed("a", "b"), listed("a"), listed("a", "c"), listed("a", "b", "c")],
    "given": [Meaning("not_null", {"column_name": "s"}, lambda _, s: s is not None)],
    "present": [
        Meaning("not_null", {"column_name": "s"}, lambda _, s: s is not None),
        Meaning("not_null", {"column_name": "x"}, lambda x, _: x is not None),
    ],
}
# What a person may add to the table, and the rows that it lets in.
THEIRS = {
    "alter column s set not null": lambda row: row[2] is not None,
    "add constraint theirs check (id < 900)": lambda row: row[0] < 900,
}


@dataclass(frozen=True)
class Step:
    tests: dict  # By slot, the end of its name and the number of its variant.
    batch: tuple
    builds: bool
    fault: str | None
    then: str | None

    def meanings(self):
        return [VARIANTS[slot][number] for slot, (_, number) in self.tests.items()]

    def allows(self, row):
        return all(meaning.allows(*row[1:]) for meaning in self.meanings())


@st.composite
def constraint_histories(draw):
    def choose(options):
        return draw(st.sampled_from(options))

    kind, tests, steps = choose(KINDS), {}, []
    for number in range(choose([3, 3, 4])):
        for _ in range(choose([1, 2]) + (not tests)):
            slot = choose(["floor", "listed", *VARIANTS])
            name, variant = tests.get(slot, ("", None))
            change = choose(["edit", "edit", "rename", "both", "remove"]) if slot in tests else "edit"
            name = f"_{number}" if change in ("rename", "both") else name
            variant = variant if change == "rename" else choose(range(len(VARIANTS[slot])))
            tests = {
                key: test for key, test in {**tests, slot: (name, variant)}.items() if (key, change) != (slot, "remove")
            }
        fault = choose([None] * 5 + ["query", "hook"]) if steps else None
        step = Step(tests, (), choose([True, False]), fault, choose([None] * 4 + list(THEIRS)))
        rows = [(10 * number + n, *choose(PROBES)[1:]) for n in range(choose([1, 2, 3]))]
        good = [row for row in rows if step.allows(row)]
        steps.append(replace(step, batch=((10 * number + 9, 9, "a"), *(rows if choose([0, 0, 1]) else good))))
    return kind, steps


def histories():
    for number, (kind, steps) in enumerate(drawn(HISTORIES, SEED, constraint_histories())):
        marks = [
            pytest.mark.project(f"c{number // (2 * IN_ONE_PROJECT)}"),
            *[pytest.mark.without_dispatch] * (number % 2),
        ]
        yield pytest.param(kind, steps, id=f"{SEED}.{number}.{kind}", marks=marks)


def define(case, kind, step):
    tests = []
    for slot, (name, number) in step.tests.items():
        meaning = VARIANTS[slot][number]
        tests.append(check(meaning.kind, f"{case.name}_{slot}{name}", **meaning.arguments))
    hooks = {"post_hook": [FAILING_HOOK] * bool(step.fault == "hook" or (step.fault and kind == "seed")) + [HOOK]}
    sql = select("id int, x int, s text", *step.batch)
    sql = f"select * from ({sql}) as batch where cast(coalesce(s, 'a') as int) > 0" if step.fault == "query" else sql
    if kind == "seed":
        lines = [",".join("" if value is None else str(value) for value in row) for row in step.batch]
        case.define_seed("\n".join(["id,x,s", *lines]), *tests, **hooks)
    elif kind == "snapshot":
        case.define_snapshot(sql, *tests, **hooks, unique_key="id", strategy="check", check_cols="all")
    else:
        case.define(sql, *tests, **hooks, **{"append": APPEND, "merge": MERGE, "table": {}}[kind])


def refused_probes(case, expected_in):
    """The rows that are `expected_in` are first tried together, since a statement is slow on Delta."""

    def refuses(*rows):
        return case.refuses("), (".join(", ".join(map(literal, row)) for row in rows), "id, x, s")

    with case.project.engine.many_queries(case.project.output):
        doubtful = (
            PROBES if not expected_in or refuses(*expected_in) else [row for row in PROBES if row not in expected_in]
        )
        refused = {row for row in doubtful if refuses(row)}
        case.project.query(f"delete from @{case.name} where id >= 800")
    return refused


def add_theirs(case, ddl, stored):
    """Whether a person could add this constraint."""
    if not all(map(THEIRS[ddl], stored)) or (case.engine == "duckdb" and "check" in ddl):
        return False
    case.project.query(f"alter table @{case.name} {ddl}")
    return True


@pytest.mark.parametrize(("kind", "steps"), list(histories()))
async def test_constraints(case, kind, steps):
    lasts = kind != "table" and not (kind == "seed" and case.engine == "databricks")
    refused, theirs = set(), set()
    for step in steps:
        define(case, kind, step)
        outcome = await case.dbt("build" if step.builds else COMMANDS.get(kind, "run"), ok=None)

        def allowed(row, step=step):
            return step.allows(row) and all(THEIRS[ddl](row) for ddl in theirs)

        if not step.fault and all(map(allowed, step.batch)):
            assert outcome.run.status(case.name) == "success", outcome.message
        if case.name not in case.project.relations():
            continue
        before, refused = refused, refused_probes(case, list(filter(allowed, PROBES)))
        stored = case.rows("id, x, s")
        if lasts or not outcome.run.failed:
            assert [row for row in before - refused if not allowed(row)] == [], "a constraint was lost"
        if outcome.run.status(case.name) == "success":
            assert list(filter(allowed, refused)) == [], "a row that the tests allow is refused"
            held = [meaning for meaning in step.meanings() if all(meaning.allows(*row[1:]) for row in stored)]
            forbidden = {row for row in PROBES for meaning in held if not meaning.allows(*row[1:])}
            assert forbidden - refused == set(), "a test that the rows meet has no constraint"
        if lasts and step.then and step.then not in theirs and add_theirs(case, step.then, stored):
            theirs.add(step.then)
            refused |= {row for row in PROBES if not THEIRS[step.then](row)}
