"""Drawn pipelines, three models deep, below two models that hold and release rows, built whole and in parts.

The judge is plain dbt: at the end, a twin of each model is built whole from the same two.
"""

from dataclasses import dataclass

import pytest
from hypothesis import strategies as st

from harness.declare import expect, select
from harness.sampling import SEED
from suite.histories.drawing import COUNT, IN_ONE_PROJECT, drawn
from suite.pipeline.stepping import build_only, catching_up, named_behind, reread
from suite.shorthand import picking

NEWER = "{0} > (select coalesce(max({0}), 0) from {{{{ this }}}})"
HEADS = ["merge", "append", "merge with held_keys", "append with held_keys", "table", "view"]
KINDS = ["incremental", "incremental", "table", "view", "snapshot"]
STEPS = {
    "rename": "select {id} as id{n}, {amt} as amt{n}, {ts} as ts{n} from {parent}",
    "join": "select {id} as id{n}, {amt} * rate as amt{n}, {ts} as ts{n} "
    "from {parent} join {rates} on mod({id}, 2) = parity",
    "aggregate": "select mod({id}, {groups}) as id{n}, sum({amt}) as amt{n}, max({ts}) as ts{n} "
    "from {parent} group by 1",
}


@dataclass(frozen=True)
class Turn:
    """New rows arrive, a held one may be `freed` in some way, and the models with these numbers are built."""

    amounts: tuple[int, ...]
    freed: str | None
    built: frozenset[int]
    refreshed: int | None


@dataclass(frozen=True)
class History:
    head: str
    layers: tuple[tuple[str, str], ...]
    mends: bool
    turns: tuple[Turn, ...]


def pipeline_histories():
    layers = st.tuples(*[st.tuples(st.sampled_from(KINDS), st.sampled_from(list(STEPS)))] * 3)
    turn = st.builds(
        Turn,
        amounts=st.lists(st.sampled_from([-5, 10, 20, -7]), max_size=3).map(tuple),
        freed=st.sampled_from(["source", "accept", "correct", "rate", "rule", None]),
        built=st.just(frozenset(range(4))) | st.frozensets(st.integers(0, 3), min_size=1),
        refreshed=st.sampled_from([None, None, None, None, 1, 2, 3]),
    )
    has_incremental = layers.filter(lambda drawn: "incremental" in dict(drawn))
    turns = st.lists(turn, min_size=3, max_size=5).map(tuple)
    return st.builds(History, st.sampled_from(HEADS), has_incremental, st.booleans(), turns)


class Pipeline:
    def __init__(self, case, history):
        self.case, self.history = case, history
        self.amounts, self.floor, self.odd_rate = {1: -5, 2: 10, 3: -7, 4: 20}, 0, -3
        self.rates = case.other("rates")
        self.models = [case, *(case.other(f"layer{number}") for number in (1, 2, 3))]
        self.kinds = [history.head.split()[0], *(kind for kind, _ in history.layers)]
        self.named = set()
        self.define_heads()
        for number in (1, 2, 3):
            self.define_layer(number)

    def define_heads(self):
        kind, rows = self.kinds[0], [(id, amt, id) for id, amt in self.amounts.items()]
        config = {"materialized": "incremental", "incremental_strategy": kind} if kind in ("merge", "append") else {}
        config |= {"merge": {"unique_key": "id0"}, "view": {"materialized": "view"}}.get(kind, {})
        held = " or id0 in {{ sluice.held_keys('id0') }}" * ("held_keys" in self.history.head)
        sql = picking(select("id0 int, amt0 int, ts0 int", *rows), NEWER.format("ts0") + held)
        self.case.define(sql, expect("enough", f"amt0 > {self.floor}", "quarantine"), **config)
        rates = select("parity int, rate int", (0, 2), (1, self.odd_rate))
        self.rates.define(rates, expect("rated", "rate > 0", "quarantine"))

    def query(self, number, parent):
        names = {name: f"{name}{number - 1}" for name in ("id", "amt", "ts")}
        step = STEPS[self.history.layers[number - 1][1]]
        return step.format(**names, n=number, parent=parent, rates=self.rates.sql, groups=7 - 2 * number)

    def current(self, number):
        rows = self.models[number].sql
        return f"(select * from {rows} where dbt_valid_to is null) as p" if self.kinds[number] == "snapshot" else rows

    def define_layer(self, number):
        model, kind, sql = self.models[number], self.kinds[number], self.query(number, self.current(number - 1))
        if kind == "snapshot":
            model.define_snapshot(sql, unique_key=f"id{number}", strategy="check", check_cols="all")
        elif kind == "incremental":
            filtered = (catching_up if self.history.mends else picking)(sql, NEWER.format(f"ts{number}"))
            model.define(filtered, materialized=kind, incremental_strategy="merge", unique_key=f"id{number}")
        else:
            model.define(sql, materialized=kind)

    def rows(self, number):
        where = " where dbt_valid_to is null" * (self.kinds[number] == "snapshot")
        sql = f"select id{number}, amt{number}, ts{number} from @{self.models[number].name}{where}"
        return sorted(tuple(row.values()) for row in self.case.project.query(sql))

    async def build(self, numbers, *arguments, **variables):
        """Postgres drops a view along with its table, so every build has the views below the head."""
        views = {number for number in (1, 2, 3) if self.kinds[number] == "view"}
        models = [self.models[number] for number in sorted({*numbers, *views})] + [self.rates] * (0 in numbers)
        outcome = await build_only(self.case, *models, arguments=arguments, **variables)
        self.named = named_behind(outcome) or (set() if arguments else self.named)
        return outcome

    async def free(self, how):
        held = self.case.held("id0")
        if how == "rate":
            self.odd_rate = 3
        elif how == "rule":
            self.floor = -6
        elif held and (how == "source" or (how and self.kinds[0] == "view")):
            self.amounts[held[0]] = 30
        elif held and how:
            changes = {"set": {"amt0": "40"}} if how == "correct" else {}
            await self.case.operate(how, where=f"id0 = {held[0]}", reason="Drawn", **changes)


def histories():
    for number, history in enumerate(drawn(max(1, COUNT // 2), SEED, pipeline_histories())):
        name = f"{SEED}.{number}.{history.head.replace(' ', '_')}"
        yield pytest.param(history, id=name, marks=pytest.mark.project(number // IN_ONE_PROJECT))


@pytest.mark.parametrize("history", list(histories()))
async def test_pipeline(case, history):
    pipeline, whole = Pipeline(case, history), range(4)
    assert not named_behind(await pipeline.build(whole)), "a new model is behind"
    for turn in history.turns:
        await pipeline.free(turn.freed)
        pipeline.amounts |= dict(enumerate(turn.amounts, len(pipeline.amounts) + 1))
        pipeline.define_heads()
        await pipeline.build(turn.built, sluice_replay=turn.freed == "rule")
        if turn.refreshed and pipeline.kinds[turn.refreshed] == "incremental":
            await pipeline.build([turn.refreshed], "--full-refresh")

    last = await pipeline.build(whole)
    twins = []
    for number in (1, 2, 3):
        twins.append(case.other(f"twin{number}"))
        twins[-1].define(pipeline.query(number, twins[-2].sql if twins[1:] else case.sql))
    await build_only(case, *twins)
    wrong = {pipeline.models[n].name for n, twin in enumerate(twins, 1) if pipeline.rows(n) != twin.rows()}
    if history.mends:
        assert not wrong and not named_behind(last)
        assert not reread(await pipeline.build(whole)), "a model read everything twice"
    else:
        assert wrong <= pipeline.named
