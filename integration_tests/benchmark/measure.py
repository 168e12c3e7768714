"""Times commands, each in a fresh process."""

import json
import os
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL

import psutil

from harness.project import PACKAGE, Project


@dataclass
class Sample:
    """One run. Its CPU and memory are those of the process and its children, so they take in DuckDB and no server."""

    seconds: float
    cpu_seconds: float
    model_seconds: float  # What dbt reports for its models, without its own start and without the tests.
    megabytes: float
    round_trips: int


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _peak_bytes_until_exit(process: psutil.Popen) -> int:
    peak = 0
    while True:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        with suppress(psutil.TimeoutExpired):
            process.wait(timeout=0.25)
            return peak


def _model_seconds(artifact: Path) -> float:
    results = json.loads(artifact.read_text())["results"] if artifact.exists() else []
    return float(sum(result["execution_time"] for result in results if result["unique_id"].startswith("model.")))


def timed(command: list[str], folder: Path, **variables: str) -> Sample:
    log, artifact = folder / "logs/dbt.log", folder / "target/run_results.json"
    log.unlink(missing_ok=True)
    artifact.unlink(missing_ok=True)
    environment = {
        **os.environ,
        **variables,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": f"{PACKAGE / 'cli'}{os.pathsep}{PACKAGE / 'integration_tests'}",
        "DBT_LOG_FILE_MAX_BYTES": "0",
        "DO_NOT_TRACK": "1",
    }
    started, cpu_before = time.perf_counter(), _cpu_of_children()
    process = psutil.Popen(command, cwd=folder, env=environment, stdout=DEVNULL)
    peak = _peak_bytes_until_exit(process)
    seconds, cpu_seconds = time.perf_counter() - started, _cpu_of_children() - cpu_before

    logged = log.read_text() if log.exists() else ""
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed.\n{logged[-3000:]}")
    return Sample(seconds, cpu_seconds, _model_seconds(artifact), peak / 1e6, logged.count("SQL status:"))


def timed_dbt(project: Project, *arguments: str, **variables: str) -> Sample:
    """Keyword arguments become environment variables."""
    return timed([sys.executable, "-m", "harness.dbt", project.engine.name, *arguments], project.folder, **variables)


def timed_turn(project: Project, command: str, turns: Iterator[int]) -> Sample:
    """The models read the next of `turns` from the environment variable TURN."""
    return timed_dbt(project, command, TURN=str(next(turns)))
