"""The manual's promises about rows, checked from what the tables held before and after one run."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from suite.histories.drawing import History, Row, Step

WITHHOLDING = ("quarantine", "drop")


@dataclass
class Tables:
    """`stored` is the model's table, and `held` its quarantine."""

    stored: list[Row] = field(default_factory=list)
    held: list[Row] = field(default_factory=list)


def serials(rows):
    return {row.serial for row in rows}


def is_bad(row, step):
    return row.amt is None or row.amt <= step.floor


def is_good(row, step):
    """Good however a table rounds it."""
    return not is_bad(row, step) and round(row.amt, 1) > step.floor


@dataclass
class Run:
    """One run that wrote. If it `rebuilt` the table, nothing from before it counts."""

    history: History
    step: Step
    before: Tables
    after: Tables
    rebuilt: bool

    @property
    def written(self):
        """The rows that plain dbt would have to be given: those of the batch that got through, and the replayed."""
        dropped = [row for row in self.step.rows if self.step.action == "drop" and is_bad(row, self.step)]
        held = serials(self.after.held) if self.step.action else set()
        kept_back = [row for row in self.step.rows if row.serial in held and self._may_be_held(row)]
        return [row for row in self.step.rows if row not in dropped + kept_back] + self.replayed

    @property
    def replayed(self):
        arrived = serials(self.after.stored) - serials(self.before.stored) - serials(self.step.rows)
        return [row for row in self.before.held if row.serial in arrived]

    def _may_be_held(self, row):
        stays = self.step.action == "fail" and row in self.before.held
        by_amount = (self.step.action == "quarantine" or stays) and not is_good(row, self.step)
        by_id = self.history.unique == "quarantine" and self.step.action != "shadow" and row.id is not None
        return by_amount or by_id

    def _replaced(self, row, by):
        """Whether one of the rows `by` has the row's key, under a strategy that has keys."""
        keyed = self.history.key and self.history.strategy != "append"
        return keyed and any(self.history.key_of(other) == self.history.key_of(row) for other in by)

    def _newer_writes(self, row):
        return [other for other in self.written if other in self.step.rows or other.serial > row.serial]

    def check(self, offered):
        self.bad_rows_are_withheld()
        self.held_rows_are_whole_and_held_once(offered)
        if not self.rebuilt:
            self.a_held_row_leaves_for_a_reason()
            self.replay_only_adds()
            self.replay_writes_what_nothing_stands_against()

    def bad_rows_are_withheld(self):
        if self.step.action == "quarantine":
            bad = [row for row in self.step.rows if is_bad(row, self.step)]
            assert serials(bad) <= serials(self.after.held), "a bad row was not held"
        if self.step.action in WITHHOLDING and self._updates_whole_rows():
            new = [row for row in self.after.stored if self.rebuilt or row.serial not in serials(self.before.stored)]
            assert not [row for row in new if is_bad(row, self.step)], "a bad row was written"
        newly_held = serials(self.after.held) - serials(self.before.held)
        assert all(self._may_be_held(row) for row in self.step.rows if row.serial in newly_held), "a good row was held"

    def _updates_whole_rows(self):
        return not {"merge_update_columns", "merge_exclude_columns"} & set(self.history.config)

    def held_rows_are_whole_and_held_once(self, offered):
        assert set(self.after.held) <= offered, "a held row was altered"
        assert max(Counter(self.after.held).values(), default=1) == 1, "a row is held twice"
        if self.step.action:
            arrived = serials(self.after.stored) - serials(self.before.stored)
            assert not arrived & serials(self.after.held), "a row was written and is held too"

    def a_held_row_leaves_for_a_reason(self):
        for row in self.before.held:
            accounted_for = row in self.after.held or row.serial in serials(self.after.stored)
            assert accounted_for or self._replaced(row, self._newer_writes(row)), f"{row} was lost"

    def replay_only_adds(self):
        assert self.step.replay or not self.replayed, "a held row was written without a replay"
        if self._updates_whole_rows():
            assert set(self.replayed) <= set(self.after.stored), "a replay changed a value"
        batch = [row for row in self.written if row in self.step.rows]
        for row in self.before.stored:
            if row.serial not in serials(self.after.stored) and self._replaced(row, self.replayed):
                newer = [other for other in self.replayed if other.serial > row.serial]
                assert self._replaced(row, batch + newer) or self._offered_again(newer=row), f"a replay removed {row}"

    def _offered_again(self, newer):
        """A look-back window can offer an old row after a newer one, and in dbt the last to be offered wins."""
        steps = self.history.steps[: self.history.steps.index(self.step)]
        last = {row.serial: number for number, step in enumerate(steps) for row in step.rows}
        return self._replaced(newer, [row for row in self.replayed if last[row.serial] > last[newer.serial]])

    def replay_writes_what_nothing_stands_against(self):
        if not self.step.replay or "incremental_predicates" in self.history.config:
            return
        if len({step.has_note for step in self.history.steps}) > 1:
            return
        others = [*self.before.stored, *self.before.held, *self.step.rows]
        for row in self.after.held:
            rest = [other for other in others if other.serial != row.serial]
            alone = not self._replaced(row, rest) and row.id not in [other.id for other in rest]
            fits = is_good(row, self.step) and row.amt == row.amt.quantize(Decimal("0.1"))
            new = row not in self.step.rows and row.serial not in serials(self.before.stored)
            assert not (alone and fits and new), f"{row} could have been replayed"
