"""Reads a node's statements from dbt's debug log."""

import re


def of_the_whole_run(sql: str) -> bool:
    """dbt-duckdb asks these once in a run, in whichever model comes first, and under a lock."""
    return "SELECT version()" in sql or "'PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY'" in sql


def statements_of(unique_id: str, log: str) -> list[str]:
    entries = re.split(r"^\S*\d\d:\d\d:\d\d\.\d{6} \[\w+ *\] \[[^\]]*\]: ", log, flags=re.MULTILINE)
    own = (re.match(rf"On {re.escape(unique_id)}: (?:/\*.*?\*/)?(.*)", entry, re.DOTALL) for entry in entries)
    return [sql for match in own if match and (sql := match[1].strip()) != "Close" and not of_the_whole_run(sql)]


def names_of_sending_tests(log: str) -> set[str]:
    """The tests that sent any statement."""
    return {test.split(".")[2] for test in re.findall(r"On (test\.shop\.[\w.]+):", log) if statements_of(test, log)}
