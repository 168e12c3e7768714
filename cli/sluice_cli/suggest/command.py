"""The subcommand `sluice suggest`."""

from typing import Any

import click

from sluice_cli.dbt.client import Dbt
from sluice_cli.options import dbt_options
from sluice_cli.suggest.choosing import choose_rules, describe
from sluice_cli.suggest.output import deliver, write_option
from sluice_cli.suggest.profiling import read_profile


@click.command()
@click.argument("model")
@click.option("--sample", type=click.IntRange(1_000), default=50_000, help="About how many rows to profile at most.")
@write_option
@dbt_options
def suggest(model: str, sample: int, write: bool, **options: Any) -> None:
    """Print schema YAML with rules that fit a built model's data."""
    dbt = Dbt(**options)
    profile = read_profile(dbt, model, sample)
    rules = choose_rules(dbt, profile)
    deliver(dbt, rules, write, describe(profile, rules), profile.section)
