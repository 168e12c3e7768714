"""Drawn histories in which people decide on held rows between the builds, while the model changes around them.

Serial numbers account for each row. The judge of a rebuild is plain dbt: a twin without rules, whose SQL has the
decisions written into it.
"""

from dataclasses import astuple, replace
from datetime import datetime

import pytest

from harness.case import Model, Operation
from harness.declare import check, expect, select
from harness.sampling import SEED
from suite.histories.deciding import Ledger, Row, decision_histories
from suite.histories.drawing import COUNT, IN_ONE_PROJECT, drawn

COLUMNS = "serial int, id int, amt int, ts timestamp, status text"
# What `timestamptz` is called where it has another name.
ZONED = {"databricks": "timestamp", "bigquery": "timestamp", "snowflake": "timestamp_tz"}
SET_ZONE = "set time zone '{}'"
FILTERS = {
    "watermark": "ts > (select max(ts) from {{ this }})",
    "anti-join": "id not in (select id from {{ this }})",
    "new": "serial > <last>",
    "all": "true",
}
# The days are those from 2024 to 2204, since BigQuery takes no years from a timestamp.
CORRECTIONS = {"amt": "7", "id": "abs(id)", "status": "'open'", "ts": "ts - interval '65743' day"}


def current(ledger, history):
    """A source that is merged from has one row for each key."""
    rows = ledger.source.values()
    return list({row.id: row for row in rows}.values() if history.replaces else rows)


def query(case, history, shape, rows, last):
    ts_type = {"timestamp": "timestamp", "timestamptz": ZONED.get(case.engine, "timestamptz")}[shape.ts_type]
    made = ", {{ dbt.current_timestamp() }} as loaded_at" * history.has_load_time
    typed = f"serial, id, cast(amt as {shape.amt_type}) as amt, cast(ts as {ts_type}) as ts, status"
    source = f"select {typed}, serial * 2 as {shape.note}{made} from ({select(COLUMNS, *map(astuple, rows))}) as given"
    picked = FILTERS[history.picks].replace("<last>", str(last))
    return f"select * from ({source}) as source {{% if is_incremental() %}} where {picked} {{% endif %}}"


def checks_of(case, history, shape):
    meta = {"meta": {"shadow": True}, "severity": "warn"} if shape.rules == "shadow" else {}
    known = {"arguments": {"column_name": "status", "values": list(shape.statuses)}}
    known["config"] = {**meta, "meta": {"on_violation": "quarantine", **meta.get("meta", {})}}
    rules = [
        expect(f"{case.name}_{shape.rule_name}", "amt > 0", "quarantine", **meta),
        expect(f"{case.name}_has_id", "id > 0", "quarantine", **meta),
        expect(f"{case.name}_past", "ts < timestamp '2100-01-01 00:00:00'", "quarantine", **meta),
        {"accepted_values": known},
    ]
    key = [check("unique", f"{case.name}_once", None, {"severity": "warn"}, column_name="serial")]
    return rules * (shape.rules != "off") + key * (history.key == "unique test")


def define(case, history, shape, rows, last=0):
    config = {"alias": case.name + shape.alias}
    if history.kind != "table":
        config |= {"materialized": "incremental", "incremental_strategy": history.kind}
    if history.replaces:
        config["unique_key"] = "id"
    if history.key == "quarantine_key":
        config["meta"] = {"quarantine_key": "serial"}
    if case.engine in ("duckdb", "postgres"):
        config["pre_hook"] = SET_ZONE.format(history.zone or "UTC")
    case.define(query(case, history, shape, rows, last), *checks_of(case, history, shape), **config)


def read(model, ledger, suffix=""):
    """Only the year of a time is read, which no zone changes, since each is in the middle of a year."""
    if suffix not in model.relations():
        return []
    found = model.rows("serial, id, amt, extract(year from ts), status", suffix)
    times = [ledger.source[row[0]].ts.replace(year=int(row[3])) for row in found]
    return [Row(*row[:3], ts, row[4]) for row, ts in zip(found, times, strict=True)]


def batch_of(history, rows, stored, last):
    """What the model's own filter picks."""
    newest = max((row.ts for row in stored), default=datetime.max)
    picks = {
        "watermark": lambda row: row.ts > newest,
        "anti-join": lambda row: row.id not in {other.id for other in stored},
        "new": lambda row: row.serial > last,
        "all": lambda row: True,
    }
    return {row.serial for row in rows if picks[history.picks](row)}


async def decide(case, history, ledger, held, kind, number):
    if kind == "undo" and ledger.standing:
        decision = list(ledger.standing)[number % len(ledger.standing)]
        await case.operate("undo", decision=decision)
        ledger.undone.add(ledger.standing.pop(decision)[1])
    elif kind != "undo" and held:
        serial = held[number % len(held)].serial
        row, operation = ledger.corrected(serial), kind.split()[0]
        values = {name: getattr(row.mended(), name) for name in sorted(row.faults or {"amt"})}
        changes = {name: CORRECTIONS[name] for name in values}
        if kind == "correct badly":
            values, changes = {"amt": -99}, {"amt": "-99"}
        if operation == "accept" and serial in ledger.serials("correct"):
            return
        arguments = {"model": case.name, "where": f"serial = {serial}", "reason": "Drawn"}
        said = await Operation((operation, arguments | ({"set": changes} if operation == "correct" else {})))
        if said.ok:
            ledger.standing[said.decision] = (operation, serial, values)
        elif "one would replace the other" in said.text:
            assert history.replaces and ledger.versions(serial) | {
                o for o, r in ledger.source.items() if r.id == -row.id
            }
        else:
            assert is_unknowable(history) and "quarantine_key" in said.text, said.text


def is_keyless(history):
    return not (history.key or history.replaces)


def is_unknowable(history):
    return is_keyless(history) and history.has_load_time


def check_the_rows(history, ledger, enforced, before, stored, held, batch):
    in_table, in_quarantine = {row.serial for row in stored}, {row.serial for row in held}
    once = [row.serial for row in stored if row.serial not in ledger.undone | ledger.unjudged]
    assert len(once) == len(set(once)), "a row is written twice"
    assert len(in_quarantine) == len(held) or is_unknowable(history), "a row is held twice"
    assert all(row == ledger.source[row.serial] for row in held), "a held row was altered"
    assert not in_quarantine & ledger.serials("discard"), "a discarded row is held"
    for row in set(stored) - set(before):
        assert row == ledger.corrected(row.serial), f"{row} has the wrong values"
        assert row.serial not in ledger.serials("discard"), f"{row} was discarded"
        assert ledger.is_due(row.serial) or not enforced, f"{row} was written against a rule"
        replaced = [other for other in before if other.id == row.id and other.serial != row.serial]
        if (
            history.replaces
            and replaced
            and row != ledger.source[row.serial]
            and row.id != ledger.source[row.serial].id
        ):
            pytest.fail(f"{row} took the place of another row")
        newer = [other for other in replaced if other.serial > row.serial]
        assert not (history.replaces and newer) or (row.serial in batch and not row.faults), f"{row} overwrote {newer}"
    assert not history.replaces or len({row.id for row in stored}) == len(stored), "a key is there twice"
    for serial in ledger.offered:
        rivals = ledger.versions(serial) if history.replaces else set()
        assert serial in in_table | in_quarantine | ledger.serials("discard") or rivals, f"{serial} was lost"
        waiting = serial in in_quarantine and ledger.is_due(serial) and serial not in ledger.undone
        assert rivals or not waiting, f"{serial} could have been written"
    for serial in batch:
        assert serial in in_table or ledger.source[serial].faults, f"the good row {serial} lost its place"


def may_stop(history, ledger, shape, turn, message):
    """Only a model without a key may, and its error has the way out."""
    if "a replay could write a row twice" in message:
        return is_unknowable(history) and turn.replays
    named = [decision for decision in ledger.standing if decision in message]
    return is_keyless(history) and shape.note != "note" and named and "sluice.undo" in message


def histories():
    for number, history in enumerate(drawn(max(1, COUNT // 2), SEED, decision_histories())):
        name = f"{SEED}.{number}.{history.kind}.{history.picks}"
        yield pytest.param(history, id=name, marks=pytest.mark.project(number // IN_ONE_PROJECT))


@pytest.mark.parametrize("history", list(histories()))
async def test_decisions(case, history):
    if case.engine == "bigquery" and history.kind == "delete+insert":
        history = replace(history, kind="merge")
    ledger, before, built, last = Ledger(), [], None, 0
    for turn in history.turns:
        shape, model = turn.shape, Model(case.project, case.name + turn.shape.alias)
        ledger.source |= {row.serial: row for row in turn.rows}
        rows, reshaped = (
            current(ledger, history),
            built and replace(shape, alias="", rules="", statuses=(), rule_name=""),
        )
        refreshes = (
            history.kind != "table"
            and built
            and reshaped != replace(built, alias="", rules="", statuses=(), rule_name="")
        )
        if history.kind == "table" or refreshes or not built or built.alias != shape.alias:
            before, batch = [], {row.serial for row in rows}
            ledger.offered, ledger.undone, ledger.unjudged = set(), set(), set()
        else:
            batch = batch_of(history, rows, before, last)
        define(case, history, shape, rows, last)
        outcome = await case.build(
            *["--full-refresh"] * bool(refreshes), ok=None, **({"sluice_replay": True} if turn.replays else {})
        )
        if outcome.run.status(case.name) != "success":
            everything_is_bad = not before and not any(ledger.is_due(serial) for serial in batch)
            assert everything_is_bad or may_stop(history, ledger, shape, turn, outcome.message), outcome.message
            return
        assert not outcome.run.failed, outcome.run.failed

        stored, held, enforced = read(model, ledger), read(model, ledger, "__quarantine"), shape.rules == "on"
        ledger.offered |= batch
        if not enforced:
            ledger.unjudged |= {row.serial for row in stored if row.faults}
        # A model with neither a rule nor a decision does not pass the gate, and its quarantine stays as it was.
        is_gated = shape.rules != "off" or "__decisions" in model.relations()
        if not is_gated:
            return
        check_the_rows(history, ledger, enforced, before, stored, held, batch)
        before, built, last = stored, shape, max(ledger.source)
        for decision in turn.decisions if enforced else []:
            await decide(case, history, ledger, read(model, ledger, "__quarantine"), *decision)

    due = [ledger.corrected(row.serial) for row in rows if ledger.is_due(row.serial)]
    if not due or (history.replaces and len({row.id for row in due}) < len(due)):
        return
    twin, shape = case.other("twin"), replace(built, rules="on")
    define(case, history, shape, rows)
    twin.define(query(case, history, shape, due, 0))
    await case.build("--full-refresh")
    assert read(model, ledger) == read(twin, ledger)
    accounted = [
        *model.rows("serial"),
        *model.held("serial"),
        *ledger.serials("discard") & {row.serial for row in rows},
    ]
    assert sorted(accounted) == sorted(row.serial for row in rows)
