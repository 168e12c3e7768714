"""`sluice import odcs`: the rules in a data contract."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from open_data_contract_standard.model import (
    OpenDataContractStandard,
    Relationship,
    SchemaObject,
    SchemaProperty,
    ServiceLevelAgreementProperty,
)

from sluice_cli.importers.odcs.contract_file import read_contract
from sluice_cli.importers.odcs.names import NoCounterpart, column_of, listed, model_of, property_named
from sluice_cli.importers.odcs.quality import quality_rules
from sluice_cli.importers.odcs.type_options import NUMBERS, option_rules
from sluice_cli.suggest.rules import Left, Rule, Subject, for_yaml, named_apart, number, unique_together

Found = Iterator[Rule | Left]
UNITS = {
    spelling: period
    for period, spellings in {
        ("minute", 1): "m min mins minute minutes",
        ("hour", 1): "h hr hrs hour hours",
        ("day", 1): "d day days",
        ("week", 1): "w wk week weeks",
        ("day", 365): "y yr year years",
    }.items()
    for spelling in spellings.split()
}


def read_odcs(path: Path, action: str) -> tuple[list[Rule], list[Left]]:
    contract, unknown = read_contract(path)
    found = [item for table in contract.schema_ or [] for item in _of_object(contract, table, action)]
    for level in contract.slaProperties or []:
        found += listed(f"slaProperties.{level.property}", _of_service_level(contract, level, action))
    left = unknown + [item for item in found if isinstance(item, Left)]
    rules = named_apart([item for item in found if isinstance(item, Rule)])
    return rules, [Left(f"{path}: {item.place}", item.why) for item in left]


def _of_object(contract: OpenDataContractStandard, table: SchemaObject, action: str) -> Found:
    if not (table.name or table.physicalName):
        yield Left("schema", "an object has no name.")
        return
    model, properties = model_of(table), table.properties or []
    found: list[Rule | Left] = []
    for column in properties:
        found += listed(f"{table.name}.{column.name}", _of_property(contract, table, column))
    key = sorted(
        (column for column in properties if column.primaryKey), key=lambda column: column.primaryKeyPosition or 0
    )
    found += listed(str(table.name), (unique_together(model, [column_of(part) for part in key]) for _ in key[:1]))
    for relationship in table.relationships or []:
        found += listed(str(table.name), _of_relationship(contract, model, None, relationship))
    yield from (_with_action(item, action) if isinstance(item, Rule) else item for item in found)

    for owner in [None, *properties]:
        for quality in (owner or table).quality or []:
            place = ".".join(
                filter(None, [table.name, owner.name if owner else None, "quality", quality.name or quality.id])
            )
            yield from listed(place, quality_rules(table, owner, quality, action))


def _with_action(rule: Rule, action: str) -> Rule:
    """A relationship can be a rule only on a model that waits for the parent, and a contract does not tell."""
    if rule.test != "relationships":
        return replace(rule, action=action)
    comment = f"It can have an on_violation if the model depends on {rule.arguments['to']}."
    return replace(rule, action=None, config={"severity": "warn"} if action == "warn" else {}, comment=comment)


def _of_property(contract: OpenDataContractStandard, table: SchemaObject, column: SchemaProperty) -> Found:
    subject, place = Subject(model_of(table), column_of(column)), f"{table.name}.{column.name}"
    if column.required or column.primaryKey:
        yield subject.rule("given", "not_null")
    if column.unique:
        yield subject.rule("unique", "unique")
    for option in column.logicalTypeOptions or {}:
        yield from listed(f"{place}.{option}", option_rules(subject, column, option))
    for relationship in column.relationships or []:
        yield from listed(place, _of_relationship(contract, subject.model, column, relationship))
    if column.properties or column.items or column.map:
        yield Left(place, "what is nested in a column has no counterpart. Write a sluice.expect for it.")
    if values := [str(item.value) for item in column.enum or [] if item.value is not None]:
        yield subject.one_of(values, numbers=column.logicalType in NUMBERS)


def _of_relationship(
    contract: OpenDataContractStandard, model: str, own: SchemaProperty | None, relationship: Relationship
) -> Iterator[Rule]:
    ends = [[end] if isinstance(end, str) else end or [] for end in (relationship.from_, relationship.to)]
    if len(ends[1]) != 1 or not (own or len(ends[0]) == 1):
        raise NoCounterpart("only a relationship of one column with one other has a counterpart.")
    child = own or _resolved(contract, ends[0][0])[1]
    parent, field = _resolved(contract, ends[1][0])
    if not re.fullmatch(r"[\w.-]+", model_of(parent)):
        raise NoCounterpart(f"{model_of(parent)} cannot be the name of a model.")
    arguments = {"to": f"ref('{model_of(parent)}')", "field": column_of(field).sql}
    yield Subject(model, column_of(child)).rule(f"in_{model_of(parent)}", "relationships", **arguments)


def _resolved(contract: OpenDataContractStandard, reference: str) -> tuple[SchemaObject, SchemaProperty]:
    """`orders.id` by names, or `schema/orders/properties/id` by ids. With one object, its name may be left out."""
    tables = contract.schema_ or []
    path = re.fullmatch(r"/?schema/([^/]+)/properties/([^/]+)|(?:([^./#]+)\.)?([^./#]+)", reference.strip())
    if not path:
        raise NoCounterpart(f"{reference} is nested, or in another contract.")
    wanted, column = path[1] or path[3], path[2] or path[4]
    for table in tables:
        if wanted in (table.id, table.name, table.physicalName) if wanted else len(tables) == 1:
            return table, property_named(table, column)
    if not path[3]:
        raise NoCounterpart(f"the contract has no {reference}.")
    return SchemaObject(name=wanted), SchemaProperty(name=column)


def _of_service_level(
    contract: OpenDataContractStandard, level: ServiceLevelAgreementProperty, action: str
) -> Iterator[Rule]:
    if (level.property or "").strip().lower() not in ("latency", "ly", "freshness"):
        raise NoCounterpart("of the service levels, only latency has a counterpart.")
    elements, unit = level.element or contract.slaDefaultElement, UNITS.get((level.unit or "").strip().lower())
    if not elements or not unit:
        raise NoCounterpart("latency needs an element, and a unit from minutes to years.")
    period = {"count": for_yaml(number(level.value)) * unit[1], "period": unit[0]}
    for element in elements.split(","):
        table, column = _resolved(contract, element)
        if table not in (contract.schema_ or []):
            raise NoCounterpart(f"the contract has no {element.strip()}.")
        age = {"error_after" if action == "fail" else "warn_after": period}
        rule = Subject(model_of(table), column_of(column)).rule("fresh", "sluice.expect_fresh", **age)
        yield replace(rule, action="fail" if action == "fail" else "warn")
