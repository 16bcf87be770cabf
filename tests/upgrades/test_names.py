"""Operators search Temporal by these names, so a release keeps them."""

from temporalio import workflow

from server.worker.hiring import EVERY_WORKFLOW


def test_workflows_keep_their_names():
    names = {workflow._Definition.must_from_class(one).name for one in EVERY_WORKFLOW}
    assert names >= {"applicant", "digest", "retention", "notice", "erasure", "conversation"}
