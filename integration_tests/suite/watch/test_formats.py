"""`sluice.expect_valid` on tricky texts: as a test, as a rule and as a constraint."""

import pytest

from harness.declare import check, select
from harness.tables import create
from suite.watch.texts import GOOD, cases

CASES = list(cases())
CASTS = {"date": "date", "timestamp": "timestamp", "integer": "bigint", "number": "double", "boolean": "boolean"}


def valid(name, kind, action=None, column="raw", **config):
    return check("sluice.expect_valid", name, action, config, column_name=column, format=kind)


def bad_ids(kind):
    return [number for number, (name, _, good) in enumerate(CASES) if name == kind and not good]


@pytest.fixture(scope="module")
def built(new_project, engine):
    project = new_project()
    rows = [{"id": number, "kind": kind, "raw": text} for number, (kind, text, _) in enumerate(CASES)]
    create(project, "texts", {"id": "int", "kind": "text", "raw": "text"}, rows)
    tests = [valid(f"has_{kind}", kind, severity="warn", where=f"kind = '{kind}'") for kind in ("json", "date")]
    source = {"name": "raw", "schema": project.schema, "tables": [{"name": "texts", "data_tests": tests}]}
    project.write("models/raw.yml", {"sources": [source]})
    constrained = GOOD if engine.name in ("duckdb", "postgres") else ["date", "json"]  # Delta scans for each one.
    project.model(
        "checked",
        "select * from {{ source('raw', 'texts') }}",
        *(
            valid(f"is_{kind}", kind, "quarantine", where=f"kind = '{kind}'", meta={"constraint": kind in constrained})
            for kind in GOOD
        ),
        post_hook="{{ sluice.apply_constraints() }}",
    )
    people = select("id int, age text, mail text", (1, "30", "a@example.com"), (2, "x", None), (3, None, "nobody"))
    project.model(
        "people",
        people,
        valid("age_is_whole", " Int ", "drop", "age"),
        valid("mail_is_mail", "E-Mail", "warn", "mail"),
        valid("id_is_number", "number", "fail", "id"),
        materialized="view",
    )
    project.model("refused", people, valid("age_or_nothing", "integer", "fail", "age"))
    return project, project.dbt("build", failed={"refused": "error"})


@pytest.fixture(scope="module")
def held(built):
    return built[0].rows("checked__quarantine", "id, kind")


@pytest.mark.parametrize("kind", GOOD)
def test_exactly_the_bad_texts_are_held_back(built, held, kind):
    wrong = {number for number, name in held if name == kind} ^ set(bad_ids(kind))
    assert [CASES[number] for number in wrong] == []
    assert built[1].verdict(f"is_{kind}") == ("warn", len(bad_ids(kind)))


@pytest.mark.parametrize("kind", ["json", "date"])
def test_an_ordinary_test_counts_the_same_texts(built, kind):
    assert built[1].verdict(f"has_{kind}") == ("warn", len(bad_ids(kind)))


@pytest.mark.parametrize("kind", CASTS)
def test_what_passes_can_be_cast(built, kind):
    project, _ = built
    target = CASTS[kind] + " precision" * (kind == "number" and project.engine.name == "postgres")
    sql = f"select count(cast(raw as {target})) as n from @checked where kind = '{kind}' and id >= 0"
    (counted,) = project.query(sql)
    assert counted["n"] == sum(name == kind and good and text is not None for name, text, good in CASES)


@pytest.mark.parametrize(("kind", "good", "bad"), [("date", "2024-02-29", "2024-02-30"), ("json", "[1]", "[1,]")])
def test_the_constraint_refuses_bad_text_from_any_writer(built, kind, good, bad):
    project, _ = built
    project.query(f"insert into @checked values (-1, '{kind}', '{good}'), (-1, '{kind}', null)")
    with pytest.raises(Exception, match=r"(?i)check constraint"):
        project.query(f"insert into @checked values (-1, '{kind}', '{bad}')")


def test_drop_withholds_and_warn_writes(built):
    project, run = built
    assert project.column("people", "id") == [1, 3]
    verdicts = [run.verdict(name) for name in ("age_is_whole", "mail_is_mail", "id_is_number")]
    assert verdicts == [("warn", 1), ("warn", 1), ("pass", 0)]


def test_fail_blocks(built):
    project, run = built
    assert "rule age_or_nothing" in run.message("refused")
    assert project.column("refused__blocked", "id") == [2]
