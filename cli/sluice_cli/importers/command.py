"""The subcommands of `sluice import`."""

from pathlib import Path
from typing import Any

import click

from sluice_cli.dbt.client import Dbt
from sluice_cli.errors import SluiceError
from sluice_cli.importers.lakeflow.pipelines import as_rules, read_pipelines
from sluice_cli.importers.odcs.contract import read_odcs
from sluice_cli.options import dbt_options
from sluice_cli.suggest.output import deliver, write_option
from sluice_cli.suggest.rules import Left
from sluice_cli.wording import count


@click.group("import")
def import_rules() -> None:
    """Print schema YAML for rules that are written in another form."""


@import_rules.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@write_option
@dbt_options
def lakeflow(paths: list[Path], write: bool, **options: Any) -> None:
    """The expectations in Lakeflow or DLT source: Python, SQL, notebooks, or folders of those."""
    expectations, left = read_pipelines(paths)
    if not expectations and not left:
        raise SluiceError(f"There is no expectation in {', '.join(map(str, paths))}.")
    deliver(Dbt(**options), as_rules(expectations), write, _account(count(len(expectations), "expectation"), left))


@import_rules.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--action",
    type=click.Choice(["warn", "drop", "quarantine", "fail"], case_sensitive=False),
    default="warn",
    help="What the rules do about a bad row.",
)
@write_option
@dbt_options
def odcs(path: Path, action: str, write: bool, **options: Any) -> None:
    """A contract of the Open Data Contract Standard, version 3."""
    rules, left = read_odcs(path, action)
    deliver(Dbt(**options), rules, write, _account(count(len(rules), "rule"), left))


def _account(imported: str, left: list[Left]) -> list[str]:
    return [f"Imported {imported}, and left {len(left):,}{':' if left else '.'}", *(f"  {item}" for item in left)]
