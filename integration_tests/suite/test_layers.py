"""The folders of `macros/` are layers, as docs/architecture.md says. These tests read the macros' calls."""

import re
from dataclasses import dataclass

import pytest

from harness.project import PACKAGE

LAYERS = ["support", "dialects", "rules", "log", "features", "gate", "entry"]
ADAPTERS = "duckdb|postgres|spark|databricks|snowflake|bigquery"
WHICH_ENGINE = re.compile(
    r"sluice\._traits\b|target\.type|target\[|adapter\.type\b|adapter\.dispatch\([^)]*'sluice'\)"
    rf"|\b({ADAPTERS})__\w+\(|sluice\._({ADAPTERS})_"
)
# It looks for the project's own `<adapter>__<macro>`, as dbt's dispatch does, whatever the adapter is.
FOLLOWS_DISPATCH = "_next_macro"
# It picks the SQL that the command has written for the adapter.
PICKS_THE_COMMANDS_SQL = "_answers"
WIDEST_LINE = 140


@dataclass(frozen=True)
class Macro:
    name: str
    folders: tuple[str, ...]
    body: str

    @property
    def height(self):
        return LAYERS.index(self.folders[0])


def read(files):
    macros = {}
    for path, text in files.items():
        code = re.sub(r"{#.*?#}", "", text, flags=re.S)
        for name, body in re.findall(r"{%-? macro (\w+)(\(.*?){%-? endmacro", code, re.S):
            macros[name] = Macro(name, tuple(path.split("/")[:-1]), body)
    return macros


def calls(macros):
    """The calls of private macros. One that is named in quotes is called too, through a catalogue entry."""
    for caller in macros.values():
        for name in sorted(set(re.findall(r"(?:sluice\.|')(_\w+)", caller.body)) & set(macros)):
            yield caller, macros[name]


def wrong_calls(macros):
    def is_wrong(caller, called):
        between_features = caller.folders[0] == called.folders[0] == "features" and caller.folders != called.folders
        return called.height > caller.height or between_features

    return [(caller.name, called.name) for caller, called in calls(macros) if is_wrong(caller, called)]


def asking_for_the_engine(macros):
    outside = [macro for macro in macros.values() if macro.folders[0] != "dialects"]
    allowed = (FOLLOWS_DISPATCH, PICKS_THE_COMMANDS_SQL)
    return [macro.name for macro in outside if WHICH_ENGINE.search(macro.body) and macro.name not in allowed]


@pytest.fixture(scope="module")
def macros():
    folder = PACKAGE / "macros"
    return read({path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.sql")})


def test_no_layer_calls_upward_and_no_feature_calls_another(macros):
    assert wrong_calls(macros) == []


def test_only_dialects_ask_which_engine_they_are_on(macros):
    assert asking_for_the_engine(macros) == []


def test_every_private_macro_that_is_called_exists(macros):
    called = {name for macro in macros.values() for name in re.findall(r"sluice\.(_\w+)\(", macro.body)}
    assert called - set(macros) == set()


def test_no_line_of_a_macro_is_too_wide_to_read():
    files = [*PACKAGE.glob("macros/**/*.sql"), *PACKAGE.glob("tests/generic/*.sql")]
    assert [line for file in files for line in file.read_text().splitlines() if len(line) > WIDEST_LINE] == []


def test_the_guide_to_engines_lists_every_macro_and_trait_of_a_dialect(macros):
    dispatched = {
        name for macro in macros.values() for name in re.findall(r"dispatch\('(\w+)', 'sluice'\)", macro.body)
    }
    guide = (PACKAGE / "docs/adding-an-engine.md").read_text()
    assert set(re.findall(r"(?m)^\| `(\w+)\(", guide)) == dispatched
    traits = re.findall(r"(?m)^ +'(\w+)':", macros["_standard_traits"].body)
    assert [trait for trait in traits if f"`{trait}`" not in guide] == []


def test_the_checks_notice_each_kind_of_breach():
    def macro(name, body):
        return f"{{% macro {name}() %}}{body}{{% endmacro %}}"

    broken = read(
        {
            "rules/a.sql": macro("_low", "{{ sluice._high() }}") + macro("_named", "{{ return('_high') }}"),
            "gate/b.sql": macro("_high", "{{ sluice._low() if target.type == 'duckdb' }}"),
            "features/one/c.sql": macro("_one", "{{ sluice._two() }}"),
            "features/two/d.sql": macro("_two", "{{ sluice._traits().transactions }}"),
        }
    )
    assert wrong_calls(broken) == [("_low", "_high"), ("_named", "_high"), ("_one", "_two")]
    assert asking_for_the_engine(broken) == ["_high", "_two"]
