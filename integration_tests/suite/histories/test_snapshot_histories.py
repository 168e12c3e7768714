"""Drawn histories of a snapshot, held to a twin snapshot without rules.

The twin's source has the good rows. For a key that has only bad ones it still has the last good row, as if nothing had
changed. There is one of these histories for every three of a model.
"""

from collections import Counter

import pytest

from harness.declare import check, expect, select
from harness.sampling import SEED
from suite.histories.drawing import COUNT, IN_ONE_PROJECT, drawn, snapshot_histories

COLUMNS = "serial int, id int, shop int, ts timestamp, amt decimal(8,2)"


def histories():
    for number, history in enumerate(drawn(COUNT // 3 + 1, SEED, snapshot_histories())):
        name = f"{SEED}.{number}.{history.config['strategy']}.{history.config['hard_deletes']}"
        yield pytest.param(history, id=name, marks=pytest.mark.project(number // IN_ONE_PROJECT))


def query(rows):
    return select(COLUMNS, *((row.serial, row.id, row.shop, row.ts, row.amt) for row in rows))


def rules(action):
    keys = [check(test, f"id_{test}", action, column_name="id") for test in ("unique", "not_null")]
    return [expect("positive", "amt > 0", action), *keys]


def bad_among(rows):
    ids = Counter(row.id for row in rows)
    return [row for row in rows if row.id is None or ids[row.id] > 1 or row.amt is None or row.amt <= 0]


def versions(snapshot, history):
    deleted = ", dbt_is_deleted" if history.config["hard_deletes"] == "new_record" else ""
    return snapshot.rows(f"serial, id, shop, amt, dbt_valid_to is null{deleted}")


@pytest.mark.parametrize("history", list(histories()))
@pytest.mark.may_be_empty
async def test_snapshot(case, history):
    twin = case.other("twin")
    key = ["id"] if history.config["unique_key"] == "id" else ["id", "shop"]
    twin_source, held = [], []

    def keys(*rows):
        return {tuple(getattr(row, column) for column in key) for row in rows}

    for action, source in history.runs:
        bad = bad_among(source)
        good = [row for row in source if row not in bad]
        blocks = [row for row in bad if action == "fail" and row not in held]
        if not blocks:
            twin_source = good + [row for row in twin_source if keys(row) <= keys(*bad) - keys(*good)]
        case.define_snapshot(query(source), *rules(action), **history.config)
        twin.define_snapshot(query(twin_source), **history.config)
        case.selected = [case.name] if blocks else [case.name, twin.name]
        before = versions(case, history) if "" in case.relations() else []
        outcome = await case.build(ok=None)

        if "sluice stopped the snapshot" in outcome.message:
            assert None in [row.id for row in bad], "each withheld row has its key"
            assert versions(case, history) == before, "a stopped snapshot changed"
            return
        assert outcome.run.status(case.name) == ("error" if blocks else "success"), outcome.message
        if "" in twin.relations():
            assert versions(case, history) == versions(twin, history), "the twin has another history"
        if blocks:
            assert {row.serial for row in blocks} <= set(case.blocked("serial")) <= {row.serial for row in bad}
            continue
        assert not bad or "warn" in [outcome.run.status(name) for name in outcome.run.results], "every test passed"

        now_held = case.held("serial") if "__quarantine" in case.relations() else []
        expected = {*held, *(bad if action == "quarantine" else [])}
        assert len(set(now_held)) == len(now_held), "a row is held twice"
        assert set(now_held) <= {row.serial for row in expected}, "a good row was held"
        left = [row for row in expected if row.serial not in now_held]
        assert keys(*left) <= keys(*good) and not set(left) & set(bad), "a held row was lost"
        held = [row for row in expected if row.serial in now_held]
