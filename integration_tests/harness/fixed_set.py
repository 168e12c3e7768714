"""Reads `fixed_set.yml`, the tests that run for each commit."""

from dataclasses import dataclass
from pathlib import Path

import yaml

ALL = "all"


@dataclass(frozen=True)
class Entry:
    """`place` is a file or a folder of the suite. `test` is `all`, a function, or the start of a name with a `[`."""

    engine: str
    place: Path
    test: str

    def names(self, file: Path, name: str) -> bool:
        named = name.startswith(self.test) if "[" in self.test else self.test in (ALL, name.partition("[")[0])
        return named and file.is_relative_to(self.place)

    def __str__(self) -> str:
        return f"{self.place}::{self.test} on {self.engine}"


def entries(listing: Path) -> list[Entry]:
    return [
        Entry(engine, Path(place), test)
        for engine, places in yaml.safe_load(listing.read_text()).items()
        for place, tests in places.items()
        for test in ([ALL] if tests == ALL else tests)
    ]
