"""`sluice import lakeflow`: the expectations of pipelines, which are read and never run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from sluice_cli.errors import SluiceError
from sluice_cli.importers.lakeflow.cells import SUFFIXES, cells_of
from sluice_cli.importers.lakeflow.expectations import Expectation, Unreadable
from sluice_cli.importers.lakeflow.python_source import PythonReader
from sluice_cli.importers.lakeflow.sql_source import read_sql
from sluice_cli.suggest.rules import Left, Rule, past_jinja, slug


def read_pipelines(paths: Iterable[Path]) -> tuple[list[Expectation], list[Left]]:
    """A folder stands for all the sources under it."""
    usable: dict[tuple[str, str], Expectation] = {}
    tables: dict[str, str] = {}
    left = []
    for path in paths:
        for found in _read_folder(path) if path.is_dir() else _read_file(path):
            if isinstance(found, Left):
                left.append(found)
                continue
            key = found.model.lower(), found.name.strip().lower()
            namesake = tables.setdefault(found.model.lower(), found.table)
            if why := _why_unusable(found, usable.get(key), namesake):
                left.append(Left(found.place, why))
            else:
                usable[key] = found
    return list(usable.values()), left


def as_rules(expectations: Iterable[Expectation]) -> list[Rule]:
    """One `expect_all` for each table and action, since its keys can be any name."""
    grouped: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for found in expectations:
        grouped[found.model, found.action][found.name] = past_jinja(found.condition.strip())
    return [
        Rule(table, slug(table, "expectations", action), "sluice.expect_all", None, {"rules": rules}, action)
        for (table, action), rules in grouped.items()
    ]


def _read_folder(folder: Path) -> Iterator[Expectation | Left]:
    files = [path for path in sorted(folder.rglob("*")) if path.suffix.lower() in SUFFIXES and path.is_file()]
    if not files:
        raise SluiceError(f"{folder} has no file whose name ends in {', '.join(SUFFIXES)}.")
    for path in files:
        try:
            yield from _read_file(path) if path.stat().st_size else []
        except SluiceError as error:
            yield Left(str(path), error.message.removeprefix(str(path)).lstrip(" :"))


def _read_file(path: Path) -> list[Expectation | Left]:
    """A notebook's other cells are still read when one cannot be."""
    cells, python = cells_of(path), PythonReader()
    found: list[Expectation | Left] = []
    for cell in cells:
        try:
            if cell.language in ("python", "sql"):
                found += python.read(cell) if cell.language == "python" else read_sql(cell)
            elif not cell.language.startswith("md") and "expect" in cell.text.lower():
                found.append(Left(cell.place(1), f"this cell is in {cell.language}, which is not read."))
        except Unreadable as error:
            if len(cells) == 1:
                raise SluiceError(f"{error.place}: {error.why}") from None
            found.append(Left(error.place, error.why))
    return found


def _why_unusable(found: Expectation, earlier: Expectation | None, namesake: str) -> str | None:
    """`namesake` is the first table that was found for the same model."""
    if not found.name.strip() or not found.condition.strip():
        return "the expectation has no name, or no condition."
    if "${" in found.model + found.condition:
        return f"{found.name} needs a parameter of the pipeline. Write it by hand, with a dbt var."
    if namesake.lower() != found.table.lower():
        return f"{found.table} and {namesake} would be the same model. Import them apart, and rename one."
    if earlier:
        same = (earlier.condition.split(), earlier.action) == (found.condition.split(), found.action)
        return f"{found.table} has {'this' if same else 'another'} {found.name} already, from {earlier.place}."
    return None
