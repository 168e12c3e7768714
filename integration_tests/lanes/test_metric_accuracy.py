"""How often `sluice.expect_usual` is wrong on real daily series. dbt runs its macros on each day, given the 56 before.

Each CSV file in the folder `SLUICE_DAILY_SERIES` is one series, with the columns `day`, `metric`, `value` and `rows`.
"""

import csv
import json
import os
import random
import statistics
from collections import Counter
from datetime import date
from itertools import pairwise
from pathlib import Path

import pytest

from harness.sampling import SEED

FILES = sorted(Path(os.environ.get("SLUICE_DAILY_SERIES", "no series")).glob("*.csv"))
MOST_DAYS = 400
FEWEST_BEFORE = 14
JUDGE = """
{% macro judge() %}
  {% for case in run_query('select metric, day_rows, points from ' ~ target.schema ~ '.cases order by id').rows %}
    {% set points = fromjson(case[2]) %}
    {% set series = {'daily': points, 'recent': points} %}
    {% set band = sluice._usual_band(case[0], series, case[1] | int, 1, {'kind': 'whole'}, {}) %}
    {% do print('band ' ~ tojson([band.low, band.high])) %}
  {% endfor %}
{% endmacro %}
"""


def days_of(file):
    """For each day that is judged: its row of the file, and the days before it as the estimate takes them."""
    with file.open(newline="") as stream:
        rows = list(csv.DictReader(stream))[-MOST_DAYS:]
    for at, row in list(enumerate(rows))[FEWEST_BEFORE:]:
        today = date.fromisoformat(row["day"])
        before = rows[max(at - 56, 0) : at][::-1]
        yield (
            row,
            [{"ago": (today - date.fromisoformat(one["day"])).days, "value": float(one["value"])} for one in before],
        )


def shifted(value, points, deviations, chance):
    """By so many standard deviations of the daily changes, and at least a quarter. A positive series stays so."""
    values = [point["value"] for point in points]
    size = max(deviations * statistics.pstdev(new - old for new, old in pairwise(values)), abs(value) / 4)
    return value + size * chance.choice([1] if value < size and min(values) >= 0 else [1, -1])


@pytest.mark.skipif(not FILES, reason="SLUICE_DAILY_SERIES does not name a folder of series")
@pytest.mark.engines("duckdb")
def test_few_false_alarms_and_most_shifts_caught(project):
    cases = [(file.stem, row, points) for file in FILES for row, points in days_of(file)]
    table = [
        {"id": n, "metric": row["metric"], "day_rows": int(row["rows"]), "points": json.dumps(points)}
        for n, (_, row, points) in enumerate(cases)
    ]
    project.write("cases.json", json.dumps(table))
    project.query(f"create schema {project.schema}; create table @cases as from '{project.folder}/cases.json'")
    project.write("macros/judge.sql", JUDGE)
    run = project.dbt("run-operation", "judge", "--log-level-file", "none")
    bands = [json.loads(line[5:]) for line in run.output.splitlines() if line.startswith("band ")]

    found, chance = Counter(), random.Random(SEED)
    for (name, row, points), (low, high) in zip(cases, bands, strict=True):
        value = float(row["value"])
        loads = {
            "alarms": value,
            **{deviations: shifted(value, points, deviations, chance) for deviations in (8, 12)},
            "tripled": value * chance.choice([3, 1 / 3]),
        }
        for series in (name, "all"):
            found.update(
                [(series, "days"), *((series, kind) for kind, load in loads.items() if not low <= load <= high)]
            )
    for series in [*(file.stem for file in FILES), "all"]:
        shares = (f"{found[series, kind] / found[series, 'days']:.1%}" for kind in ("alarms", 8, 12, "tripled"))
        print(f"| {series} | {found[series, 'days']:,} | {' | '.join(shares)} |")
    assert found["all", "alarms"] < 0.01 * found["all", "days"]
    assert found["all", 12] >= 0.9 * found["all", "days"]
