"""A project of 50 models on a Postgres that is 200 ms away, with its checks as rules and as plain tests."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Thread

from benchmark.compare import compare
from benchmark.latency import SlowProxy
from benchmark.measure import Sample, timed_dbt
from benchmark.projects import MERGE
from harness.declare import TEST_MATERIALIZATION, check
from harness.engines.base import Engine, Row
from harness.project import Project
from harness.tables import series

LAYERS, WIDTH, ROWS, DELAY = 5, 10, 10_000, 0.2
DIRTY = {"m0_0", "m0_5", "m1_3", "m2_6", "m3_9"}  # In these, one row in a hundred lacks its amount.
WAYS = ("rules", "rules and dbt's materialization", "plain tests")
RATIOS = [(way, "plain tests") for way in WAYS[:2]]


def _six_checks(model: str, action: str | None) -> list[Row]:
    config = {} if action else {"severity": "warn"}
    return [
        check("unique", f"{model}_id_unique", action, config, column_name="id"),
        *(check("not_null", f"{model}_{name}_given", action, config, column_name=name) for name in ("id", "amount")),
        check("not_null", f"{model}_status_given", action, config, column_name="status"),
        check("accepted_values", f"{model}_status_known", action, config, column_name="status", values=["a", "b"]),
        check("accepted_values", f"{model}_region_known", action, config, column_name="region", values=[0, 1, 2]),
    ]


def _define(project: Project, action: str | None) -> None:
    """Each model reads two of the layer before. Every second one merges a tenth of its rows."""
    for layer in range(LAYERS):
        for place in range(WIDTH):
            name = f"m{layer}_{place}"
            left, right = (f"{{{{ ref('m{layer - 1}_{(place + step) % WIDTH}') }}}}" for step in (0, 1))
            rows = (
                f"(select id from {left} union select id from {right}) as ids"
                if layer
                else series(project.engine, ROWS)
            )
            amount = f"nullif((id + {layer}) % 100, 0)" if name in DIRTY else "id % 100"
            query = f"""
                select id, {amount} as amount, chr(97 + id % 2) as status, id % 3 as region from {rows}
                {{% if is_incremental() %}} where id >= {ROWS - ROWS // 10} {{% endif %}}
            """
            project.model(name, query, *_six_checks(name, action), **(MERGE if place % 2 else {}))


def _counted_build(project: Project, proxy: SlowProxy) -> Sample:
    """The proxy also sees what dbt does not log, such as each new connection's handshake."""
    before = proxy.round_trips
    sample = timed_dbt(project, "build")
    return replace(sample, round_trips=proxy.round_trips - before)


def warehouse(engine: Engine, folder: Path, rounds: int) -> None:
    projects = {way: Project(engine, folder / way.replace(" ", "-"), threads=8) for way in WAYS}
    _define(projects["rules"], "quarantine")
    projects["rules"].write("macros/test.sql", TEST_MATERIALIZATION)
    _define(projects["rules and dbt's materialization"], "quarantine")
    _define(projects["plain tests"].without_sluice(), None)

    with SlowProxy(projects["rules"].output["port"]) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        for project in projects.values():
            output = {**project.output, "port": proxy.server_address[1]}
            project.write("profiles.yml", {"shop": {"target": "test", "outputs": {"test": output}}})
            timed_dbt(project, "run")
        proxy.delay = DELAY
        runs = {way: partial(_counted_build, project, proxy) for way, project in projects.items()}
        compare(f"{engine.name}, 50 models, {DELAY} s for each round trip", runs, RATIOS, rounds)
        proxy.shutdown()

    holding = {name for name in DIRTY if projects["rules"].column(f"{name}__quarantine", "count(*)") == [ROWS // 100]}
    if holding != DIRTY:
        raise RuntimeError(f"These models do not hold their bad rows: {DIRTY - holding}.")
