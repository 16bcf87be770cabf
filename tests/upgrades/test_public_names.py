"""A program that was written against the modules of 0.1.0 keeps working."""

import inspect
import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from cli.worker.work import EVERY_WORKFLOW
from shortlist.hiring.scoring import screening

PINNED = json.loads(Path(__file__).with_name("public_names.json").read_text())


def fields_of(cls):
    own = (inspect.get_annotations(base) for base in cls.__mro__)
    return {*dir(cls), *vars(cls), *(name for annotations in own for name in annotations)}


def takes(function, old):
    """The old arguments come in the same order, and any new one is optional."""
    now = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    now = [p for p in now if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    by_place = [p.name for p in now if p.kind is not p.KEYWORD_ONLY]
    kept = [name for name in old if name in by_place]
    added_are_optional = all(p.default is not p.empty for p in now if p.name not in old)
    return (
        set(old) <= {p.name for p in now} and by_place[: len(kept)] == kept and added_are_optional
    )


@pytest.mark.parametrize("module", PINNED)
def test_each_public_name_imports_from_its_old_path_and_takes_its_old_arguments(module):
    old, broken = import_module(module), []
    for path, arguments in PINNED[module].items():
        name, _, member = path.partition(".")
        found = getattr(old, name)
        assert not inspect.ismodule(found), path
        if member and member not in fields_of(found):
            broken.append(path)
        elif arguments is not None:
            function = getattr(found, member) if member else found
            broken += [path] * (not takes(function, arguments))
    assert broken == []


@pytest.mark.parametrize("first", ["workflows.names", "activities.mail", "api.pages.render"])
@pytest.mark.long
def test_an_old_path_works_as_a_program_s_first_import(first):
    subprocess.run([sys.executable, "-c", f"from {first} import *"], check=True)


def test_replacing_a_function_at_its_old_path_replaces_the_one_that_is_called(monkeypatch):
    monkeypatch.setattr("shortlist.operations.screening.route", len)
    assert screening.route is len
    monkeypatch.undo()
    assert screening.route.__name__ == "route"


def test_the_functions_that_took_other_arguments_give_their_old_answers(desk):
    from shortlist.operations import upkeep
    from shortlist.store import events
    from shortlist.store.tables import Subject

    from workflows import names

    id = desk.apply()
    _, fact = desk.do(events.take_due, 10)
    assert (fact.subject, fact.role, fact.stage) == (Subject.THREAD, "developer", "review")
    assert desk.ask(upkeep.expected_runs) == [(Subject.THREAD, id, "developer")]
    assert names.id_of("x", Subject.THREAD, id, "developer") == f"applicant/developer/{id}"
    assert names.id_of("x", Subject.ROLE, "developer") == "retention/developer/x"


def test_workflows_keep_their_names():
    names = {getattr(one, "__temporal_workflow_definition").name for one in EVERY_WORKFLOW}
    assert names >= {"applicant", "digest", "retention", "notice", "erasure", "conversation"}


def test_activities_keep_their_names():
    classes = {"asking": "Asking", "erasure": "Erasing", "mail": "Mailing", "roles": "Roles"}
    classes |= {"screening": "Screening", "thread": "Threads"}
    for module, cls in classes.items():
        pinned = [p.partition(".")[2] for p in PINNED[f"activities.{module}"] if f"{cls}." in p]
        methods = [getattr(getattr(import_module(f"activities.{module}"), cls), m) for m in pinned]
        assert pinned
        assert [getattr(one, "__temporal_activity_definition").name for one in methods] == pinned
