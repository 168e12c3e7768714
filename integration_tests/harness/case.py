"""A case is an `async` test with a few models of its own, in a project that it shares with other cases."""

import os
import re
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from harness.engines.base import Row
from harness.project import Project, Run
from harness.statements import statements_of

COUNTS = ("input", "output", "dropped", "quarantined", "warned")


class Model:
    """One model, and what sluice keeps for it."""

    def __init__(self, project: Project, name: str) -> None:
        self.project, self.name = project, name
        self.ref = f"ref('{name}')"
        self.sql = f"{{{{ {self.ref} }}}}"

    def define(self, sql: str, *tests: Row | str, **config: Any) -> None:
        """Write or rewrite the model. Keyword arguments are as for `Project.model`."""
        self.project.model(self.name, sql, *tests, **config)

    def offer(self, sql: str) -> None:
        """Change the model's query, and leave the rest."""
        self.project.write(f"models/{self.name}.sql", sql)

    def rows(self, columns: str = "*", suffix: str = "") -> list[Any]:
        """Sorted rows. A row of one column is just its value."""
        return [row[0] if len(row) == 1 else row for row in self.project.rows(self.name + suffix, columns)]

    def held(self, columns: str) -> list[Any]:
        return self.rows(columns, "__quarantine")

    def blocked(self, columns: str) -> list[Any]:
        return self.rows(columns, "__blocked")

    def columns(self, suffix: str = "") -> list[str]:
        """The column names of a relation that has a row."""
        return list(self.project.query(f"select * from @{self.name}{suffix} limit 1")[0])

    def relations(self) -> set[str]:
        """The model's relations, without its name: `""` is the table, and `"__quarantine"` its quarantine."""
        own = (name for name in self.project.relations() if f"{name}__".startswith(f"{self.name}__"))
        return {name.removeprefix(self.name) for name in own}

    def events(self, event_type: str) -> list[Row]:
        where = f"dataset = '{self.name}' and event_type = '{event_type}'"
        return self.project.query(f"select * from @sluice_event_log where {where} order by event_time, name")

    def writes(self) -> list[tuple[Any, ...]]:
        """For each logged write, its outcome and then its `COUNTS`."""
        return [(row["outcome"], *(row[f"{count}_records"] for count in COUNTS)) for row in self.events("write")]

    def refuses(self, values: str) -> bool:
        """Whether a constraint refuses a direct insert. A row that is accepted stays."""
        try:
            self.project.query(f"insert into @{self.name} values ({values})")
        except Exception as error:
            if not re.search("constraint", str(error), re.IGNORECASE):
                raise
            return True
        return False


@dataclass
class Outcome:
    """What a shared dbt command did for one case. `run` has only that case's results."""

    run: Run
    name: str
    log: str

    @property
    def message(self) -> str:
        return self.run.message(self.name)

    @property
    def said(self) -> str:
        """The lines that dbt printed about the case's models."""
        return "\n".join(line for line in self.run.output.splitlines() if self.name in line)

    @property
    def statements(self) -> list[str]:
        """The SQL that the case's model ran."""
        if "SLUICE_DBT_2" in os.environ:  # There each case runs alone.
            return [self.log]
        return statements_of(f"model.shop.{self.name}", self.log)

    def verdict(self, test: str) -> tuple[str, int | None]:
        return self.run.verdict(test)


@dataclass(frozen=True)
class Command:
    """A dbt command that a case waits for. Cases that wait for the same one share it."""

    arguments: tuple[str, ...]
    variables: tuple[tuple[str, Any], ...]

    def __await__(self) -> Generator["Command", Outcome, Outcome]:
        return (yield self)


class Case(Model):
    """A case's main model, and its way to run dbt."""

    def __init__(self, project: Project, name: str) -> None:
        super().__init__(project, name)
        self.engine = project.engine.name
        self.quote = project.engine.quote
        self.selected = [name]

    def other(self, role: str) -> Model:
        """Another model of this case."""
        model = Model(self.project, f"{self.name}_{role}")
        self.selected.append(model.name)
        return model

    async def dbt(self, *arguments: str, ok: bool | None = True, **variables: Any) -> Outcome:
        """Run dbt on the case's models, and check that all goes well or that something fails, as `ok` says.

        With None the case has to look at each status itself.
        """
        outcome = await Command(arguments, tuple(variables.items()))
        results = outcome.run.results
        failed = {name: row["message"] for name, row in results.items() if row["status"] not in GOOD}
        assert results, f"dbt ran nothing for this case:\n{outcome.run.output}"
        report = "\n".join(f"{name}: {text}" for name, text in failed.items()) or "dbt succeeded"
        assert ok in (None, not failed), report
        return outcome

    async def build(self, *arguments: str, ok: bool | None = True, **variables: Any) -> Outcome:
        return await self.dbt("build", *arguments, ok=ok, **variables)


GOOD = ("success", "pass", "warn")
