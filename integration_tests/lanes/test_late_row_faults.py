"""A replay that fails at any statement, or whose dbt is killed, leaves no released row out of a model downstream."""

from functools import partial

import pytest

from harness.case import Model
from harness.faults import changes_something, inject, read_journal
from lanes.test_faults import KINDS, REPLAY, Trial, planned
from suite.pipeline.stepping import catching_up


class FollowedTrial(Trial):
    """Each model has a child, which is left out of the run that meets the faults."""

    def __init__(self, project, names):
        super().__init__(project, REPLAY, names)
        self.children = [Model(project, f"child_{model.name}") for model in self.models]
        for model, child in zip(self.models, self.children, strict=True):
            sql = catching_up(f"select * from {model.sql}", "batch > (select max(batch) from {{ this }})")
            child.define(sql, **KINDS["merge"], tags="child")
        project.dbt("run", "--select", "tag:child")

    def start(self, plan, stall=False, threads=4):
        fault = partial(inject, self.project.engine.name, self.journal, plan, stall)
        arguments = ("run", "--threads", str(threads), "--exclude", "tag:child")
        return self.project.start(*arguments, before=fault, sluice_replay=True)

    def check_the_children(self):
        self.project.dbt("run", "--select", "tag:child")
        with self.project.engine.many_queries(self.project.output):
            assert [child.rows("qty") for child in self.children] == [model.rows("qty") for model in self.models]


@pytest.fixture(scope="module")
def statements(new_project):
    trial = FollowedTrial(new_project(), ["merge"])
    assert trial.start({}).wait().ok
    trial.check_the_children()
    assert trial.children[0].rows("qty") == [-1, 1, 2, 5]
    return {"merge": [row["sql"] for row in read_journal(trial.journal) if row["model"] == "merge"]}


@pytest.mark.parametrize("killed", [False, True], ids=["fails", "killed"])
def test_a_child_has_every_row_that_landed(new_project, statements, killed):
    plan = planned(statements, changes_something)
    trial = FollowedTrial(new_project(threads=4), plan)
    started = trial.start(plan, stall=killed, threads=len(plan))
    trial.kill_when(started, lambda: trial.met_a_fault() == set(plan)) if killed else started.wait()
    assert trial.met_a_fault() == set(plan)
    trial.check_the_children()
    trial.project.dbt("run", "--exclude", "tag:child", sluice_replay=True)
    trial.check_the_children()
