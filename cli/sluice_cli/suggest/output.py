"""Hands rules to the user. YAML goes to standard output, and all else to standard error."""

import click

from sluice_cli.dbt.client import Dbt
from sluice_cli.suggest.rules import Rule
from sluice_cli.suggest.schema_file import as_yaml
from sluice_cli.suggest.writing import write_rules

write_option = click.option("--write", is_flag=True, help="Merge the rules into the project's schema files.")


def deliver(dbt: Dbt, rules: list[Rule], write: bool, said: list[str], section: str = "models") -> None:
    if rules and write:
        said = said + write_rules(dbt, rules)
    elif rules:
        click.echo(as_yaml(rules, section), nl=False)
    click.echo("\n".join(said), err=True)
