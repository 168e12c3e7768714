"""What the parts of a data contract are called in dbt."""

import json
from collections.abc import Iterable

from open_data_contract_standard.model import SchemaObject, SchemaProperty

from sluice_cli.suggest.rules import Column, Left, Rule, is_bare


class NoCounterpart(ValueError):
    """Its message says why something in a contract cannot be a rule."""


def listed(place: str, found: Iterable[Rule | Left]) -> list[Rule | Left]:
    """What is found up to the first thing that cannot be a rule, and then why not."""
    items: list[Rule | Left] = []
    try:
        items.extend(found)
    except ValueError as error:
        items.append(Left(place, str(error).removesuffix(".") + "."))
    return items


def model_of(table: SchemaObject) -> str:
    return (table.physicalName or table.name or "").rpartition(".")[2].strip()


def column_of(column: SchemaProperty) -> Column:
    """The engine is not known, so dbt's adapter quotes a name that needs it."""
    name = (column.physicalName or column.name or "").strip()
    if not name or set(name) & set('"`{}'):
        raise NoCounterpart("the column has no name, or one with a quote or a brace.")
    return Column(name, name if is_bare(name) else f"{{{{ adapter.quote({json.dumps(name, ensure_ascii=False)}) }}}}")


def property_named(table: SchemaObject, name: str) -> SchemaProperty:
    for column in table.properties or []:
        if name.strip() in (column.id, column.name, column.physicalName):
            return column
    raise NoCounterpart(f"{table.name} has no property {name}.")
