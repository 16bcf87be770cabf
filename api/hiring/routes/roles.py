"""Roles: making and changing them, and bringing them to an end."""

import tomllib
from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from api.engine.access import REVIEWERS_ONLY, ByReviewer, Store
from api.hiring.rights import needs
from shortlist.engine.errors import Invalid
from shortlist.engine.text import Line
from shortlist.hiring.intake import applying
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.reports import role as view
from shortlist.hiring.reports.role_record import RoleRecord, role_record
from shortlist.hiring.review.application import describe
from shortlist.hiring.review.listing import Page
from shortlist.hiring.review.verdicts import Batch
from shortlist.hiring.role_changes import editing, ending
from shortlist.hiring.roles import role_file
from shortlist.hiring.team.access import Right

router = APIRouter(prefix="/api/v1/roles", tags=["Roles"], dependencies=REVIEWERS_ONLY)


class Applied(view.RoleSeen):
    change: editing.Preview


class Seen(BaseModel):
    id: Line = Field(examples=["5f0c1e9a7b3d42c8e6a1"])
    revision: int = Field(examples=[2])


class AllSeen(BaseModel):
    """The applications that the reviewer looked at, each with the revision that they saw."""

    items: list[Seen]

    @property
    def revisions(self) -> dict[str, int]:
        return {item.id: item.revision for item in self.items}


class Count(BaseModel):
    count: int


class Items(BaseModel):
    items: list[view.RoleSeen]


RoleFields = Annotated[dict[str, Any], Body(examples=[tomllib.loads(role_file.example())])]
_READ_ONLY = Applied.model_fields.keys() - role_file.RoleFile.model_fields.keys()


@router.get("")
@needs(Right.READ)
def list_roles(store: Store) -> Items:
    with store.read() as tx:
        return Items(items=view.roles(tx))


@router.get("/{slug}")
@needs(Right.READ)
def get_role(store: Store, slug: str) -> view.RoleSeen:
    with store.read() as tx:
        return view.role(tx, slug)


@router.put("/{slug}")
def put_role(
    store: Store, reviewer: ByReviewer, slug: str, fields: RoleFields, dry_run: bool = False
) -> Applied | editing.Preview:
    """Takes a role file's shape. With `dry_run`, says what the change would touch and cost."""
    given = {key: value for key, value in fields.items() if key not in _READ_ONLY}
    file = role_file.from_fields({"slug": slug} | given)
    if file.slug != slug:
        raise Invalid({"slug": "This differs from the slug in the address. Make them the same."})
    if dry_run:
        with store.read() as tx:
            return editing.preview(tx, file)
    with store.write() as tx:
        change = editing.apply(tx, file, by=reviewer.name)
        return Applied(**dict(view.role(tx, slug)), change=change)


@router.post("/{slug}/raise-ceiling", status_code=202)
def raise_ceiling(
    store: Store, reviewer: ByReviewer, slug: str, agreed_usd: float | None = None
) -> view.RoleSeen:
    """Lets a stopped re-score go on. With `agreed_usd`, refuses to add more than that."""
    with store.write() as tx:
        editing.raise_ceiling(tx, slug, by=reviewer.name, agreed_usd=agreed_usd)
        return view.role(tx, slug)


@router.post("/{slug}/close")
def close_role(store: Store, reviewer: ByReviewer, slug: str) -> view.RoleSeen:
    """Stops intake and starts the retention clock. Declines nobody."""
    with store.write() as tx:
        ending.close(tx, slug, by=reviewer.name)
        return view.role(tx, slug)


@router.post("/{slug}/reopen")
def reopen_role(store: Store, reviewer: ByReviewer, slug: str) -> view.RoleSeen:
    """Takes applications again, stops the retention clock, and undoes a fill's unsent declines."""
    with store.write() as tx:
        ending.reopen(tx, slug, by=reviewer.name)
        return view.role(tx, slug)


@router.post("/{slug}/fill")
def fill_role(
    store: Store,
    reviewer: ByReviewer,
    slug: str,
    seen: AllSeen | None = None,
    dry_run: bool = False,
) -> Page | Batch:
    """With `dry_run`, lists all who are owed an answer. Else closes the role and declines those.

    The list leaves out anyone with an open offer. Naming them all the same withdraws it.
    """
    if dry_run:
        with store.read() as tx:
            return Page(items=describe(tx, ending.owed_an_answer(tx, slug)))
    if seen is None:
        raise Invalid({"items": "List the applications to decline, from a dry run."})
    with store.write() as tx:
        return ending.fill(tx, slug, seen.revisions, by=reviewer)


@router.post("/{slug}/fill/undo")
def undo_fill(store: Store, reviewer: ByReviewer, slug: str) -> Batch:
    """Takes back the declines whose mail has not gone, and reopens the role."""
    with store.write() as tx:
        return ending.undo_fill(tx, slug, by=reviewer)


@router.post("/{slug}/release", status_code=202)
def release_import(store: Store, reviewer: ByReviewer, slug: str) -> Count:
    """Starts the mail and the clocks of everyone who was imported."""
    with store.write() as tx:
        return Count(count=applying.release_import(tx, slug, by=reviewer.name))


@router.post("/{slug}/send-captured", status_code=202)
def send_captured(store: Store, reviewer: ByReviewer, slug: str) -> Count:
    """After a trial, sends each applicant the captured mail that matters, with fresh deadlines."""
    with store.write() as tx:
        return Count(count=resending.send_captured(tx, slug, by=reviewer.name))


@router.get("/{slug}/agreement")
@needs(Right.READ)
def agreement(store: Store, slug: str) -> list[view.Agreement]:
    """For each rubric version: how often reviewers went against the route, and their overrides."""
    with store.read() as tx:
        return view.agreement(tx, slug)


@router.get("/{slug}/record")
@needs(Right.READ)
def get_record(store: Store, slug: str) -> RoleRecord:
    """How the role was screened, for whoever asks. It names no applicant."""
    with store.read() as tx:
        return role_record(tx, slug)
