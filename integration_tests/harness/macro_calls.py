"""Notes each call of one of sluice's macros. It runs inside a dbt process, as the `before` of `Project.start`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

from dbt_common.clients.jinja import CallableMacroGenerator


def note_calls(journal: Path) -> None:
    call, file = CallableMacroGenerator.call_macro, journal.open("w", buffering=1)

    def noting(self: CallableMacroGenerator, *arguments: Any, **keywords: Any) -> Any:
        macro: Any = self.macro
        if macro.package_name == "sluice":
            file.write(f"{macro.name} {len(macro.macro_sql.splitlines())}\n")
        return call(self, *arguments, **keywords)

    patch.object(CallableMacroGenerator, "call_macro", noting).start()


@dataclass
class Calls:
    """How often each macro was called, and the lines of those macros, which dbt has to compile."""

    by_macro: Counter[str]
    lines: int


def read_calls(journal: Path) -> Calls:
    noted = [line.split() for line in journal.read_text().splitlines()]
    lines = {name: int(length) for name, length in noted}
    return Calls(Counter(name for name, _ in noted), sum(lines.values()))
