"""Draws histories in which people decide on held rows, and keeps the account of what they decided."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import count as count_from

from hypothesis import strategies as st

KINDS = ["table", "append", "append", "merge", "merge", "delete+insert"]
# How an incremental model picks its batch from the source. An append never offers a good row twice.
FILTERS = {
    "append": ["watermark", "watermark", "anti-join", "new"],
    "merge": ["watermark", "anti-join", "new", "all"],
    "delete+insert": ["watermark", "anti-join", "new", "all"],
    "table": ["all"],
}
FAULTS = [{}, {"amt": -1}, {"amt": -2}, {"amt": None}, {"year": 2204}, {"status": "odd"}, {"sign": -1}]
DECISIONS = ["correct", "correct", "correct", "correct badly", "accept", "accept", "discard", "discard", "undo"]


@dataclass(frozen=True)
class Row:
    """`serial` is the row's identity, and grows with the time at which the source got it."""

    serial: int
    id: int
    amt: int | None
    ts: datetime
    status: str

    @property
    def faults(self):
        broken = {"amt": not (self.amt or 0) > 0, "id": self.id < 0, "ts": self.ts.year > 2100}
        return {name for name, is_broken in (broken | {"status": self.status == "odd"}).items() if is_broken}

    def mended(self):
        return replace(self, id=abs(self.id), amt=7, ts=self.ts.replace(year=2024), status="open")


@dataclass(frozen=True)
class Shape:
    """What can change about the model. `rules` is `on`, `shadow` or `off`."""

    note: str = "note"
    alias: str = ""
    rule_name: str = "positive"
    statuses: tuple[str, ...] = ("open",)
    ts_type: str = "timestamp"
    amt_type: str = "int"
    rules: str = "on"


@dataclass(frozen=True)
class Turn:
    """A build after the source got `rows`. Then `decisions`, each with a number that picks its row."""

    rows: tuple[Row, ...]
    shape: Shape
    replays: bool = False
    decisions: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class History:
    """`key` is how the model says what its key is, besides any `unique_key`."""

    kind: str
    picks: str
    key: str | None
    has_load_time: bool
    zone: str | None
    turns: tuple[Turn, ...]

    @property
    def replaces(self):
        return self.kind in ("merge", "delete+insert")


def _row(chance, serial, key, fault):
    ts = datetime(fault.get("year", 2024), 6, 15) + timedelta(minutes=serial)
    return Row(
        serial, key * fault.get("sign", 1), fault.get("amt", chance.choice([5, 9])), ts, fault.get("status", "open")
    )


def _changed(chance, shape):
    changes = [
        {},
        {},
        {"note": "remark"},
        {"alias": "_moved"},
        {"rule_name": "renamed"},
        {"statuses": ("open", "paid")},
        {"ts_type": "timestamptz"},
        {"amt_type": "bigint"},
        {"rules": "shadow"},
        {"rules": "off"},
    ]
    return replace(shape, **{"rules": "on", **chance.choice(changes)})


@st.composite
def decision_histories(draw):
    chance = draw(st.randoms(use_true_random=True))
    kind, serials, shape, turns = chance.choice(KINDS), count_from(1), Shape(), []
    seen = []
    for number in range(chance.randint(2, 3)):
        # The first load has a good row, and some later ones have no new row.
        count = chance.choice([0, 2, 3] if number else [3, 4])
        faults = [{} if not number and not at else chance.choice(FAULTS) for at in range(count)]
        rows = []
        for key, fault in zip(chance.sample(range(1, 7), count), faults, strict=True):
            serial = next(serials)
            key = key if kind in ("merge", "delete+insert") else serial
            # To a decision, a row with the key and the fault of an earlier one is that row.
            rows.append(_row(chance, serial, key, {} if (key, fault) in seen else fault))
            seen.append((key, fault))
        decisions = [(chance.choice(DECISIONS), chance.randrange(60)) for _ in range(1 if number else 2)]
        turns.append(Turn(tuple(rows), shape, chance.random() < 0.1, tuple(decisions)))
        shape = _changed(chance, shape)
    turns.append(Turn((), shape))
    key = chance.choice(["unique test", "quarantine_key", None])
    zone = chance.choice([None, None, "America/Chicago"])
    return History(kind, chance.choice(FILTERS[kind]), key, chance.random() < 0.4, zone, tuple(turns))


@dataclass
class Ledger:
    """The rows that the source has had, by serial number, and the decisions that stand, by id."""

    source: dict[int, Row] = field(default_factory=dict)
    standing: dict[str, tuple[str, int, dict]] = field(default_factory=dict)
    # Those that the model's query has returned since its table was last built whole.
    offered: set[int] = field(default_factory=set)
    # Those that were written while no rule was enforced, and those whose decision was taken back.
    unjudged: set[int] = field(default_factory=set)
    undone: set[int] = field(default_factory=set)

    def serials(self, kind):
        return {serial for decided, serial, _ in self.standing.values() if decided == kind}

    def corrected(self, serial):
        row = self.source[serial]
        for kind, decided, values in self.standing.values():
            row = replace(row, **values) if (kind, decided) == ("correct", serial) else row
        return row

    def waived(self, serial):
        accepted = (values for kind, decided, values in self.standing.values() if (kind, decided) == ("accept", serial))
        return {fault for values in accepted for fault in values}

    def is_due(self, serial):
        return serial not in self.serials("discard") and self.corrected(serial).faults <= self.waived(serial)

    def versions(self, serial):
        """The other rows that have its key, as it came or as it is corrected."""
        keys = {self.source[serial].id, self.corrected(serial).id}
        return {other for other, row in self.source.items() if keys & {row.id, self.corrected(other).id}} - {serial}
