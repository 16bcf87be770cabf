"""Builds the view of an application from its rows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy.orm import defer
from sqlmodel import col, select

from shortlist.engine.language.formats import listed
from shortlist.engine.mail.tables import Mail
from shortlist.engine.model import ledger
from shortlist.engine.model.ledger import ModelCall, Totals
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import deadlines, missing_answers, rows
from shortlist.hiring.applications.stages import AWAITING_VERDICT, WITH_AN_OFFER, Stage
from shortlist.hiring.applications.tables import ApplicationRow, Cv, Submission
from shortlist.hiring.interviews.facts import BookingStatus
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.retention.holds import hold_on
from shortlist.hiring.review import offer_terms, tags, undo_rule
from shortlist.hiring.review.schemas import (
    Application,
    Earlier,
    InterviewSeen,
    OfferSeen,
    Override,
    VerdictSeen,
)
from shortlist.hiring.review.tables import Offer, Verdict
from shortlist.hiring.roles.questions import by_key
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rules import Answer
from shortlist.hiring.scoring.tables import Score
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right

Row = TypeVar("Row", Cv, Mail, Offer, Score, Submission, Verdict)


def application_view(tx: Tx, application_id: str) -> Application:
    return describe(tx, [rows.application(tx, application_id)])[0]


def describe(tx: Tx, applications: Sequence[ApplicationRow]) -> list[Application]:
    """A fixed number of queries, however many applications."""
    ids = [application.id for application in applications]
    recalled = list({one for application in applications for one in application.earlier})
    scores, submissions = _by_application(tx, Score, ids), _by_application(tx, Submission, ids)
    given = _by_application(tx, Verdict, ids + recalled)
    tagged = tags.of(tx, ids)
    hidden = offer_terms.hidden_from(tx, ids)
    offered = [id for id in ids if id not in hidden and any(one.offer_id for one in given[id])]
    made = _by_application(tx, Offer, offered) if offered else {}
    mails = _by_application(tx, Mail, ids, without=Mail.message)
    their_cvs = _by_application(tx, Cv, ids, without=Cv.lines)
    cvs = {cv.id: cv for own in their_cvs.values() for cv in own}
    earlier = tx.exec(select(ApplicationRow).where(rows.ID.in_(recalled)))
    others = {other.id: other for other in earlier if access.viewer_may(tx, Right.READ, other.role)}
    booked = select(Booking).where(col(Booking.application_id).in_(ids))
    bookings = {booking.id: booking for booking in tx.exec(booked)}
    spent = ledger.totals_by(tx, col(ModelCall.subject_id), col(ModelCall.subject_id).in_(ids))
    roles = {slug: rows.role(tx, slug).file for slug in {row.role for row in applications}}

    files = {application.id: roles[application.role] for application in applications}
    interviews = _interviews(tx, bookings.values(), files)

    def one(application: ApplicationRow) -> Application:
        score = next((s for s in scores[application.id] if s.id == application.score_id), None)
        own = given[application.id]
        used = spent.get(application.id, Totals())
        to_applicant = (mail for mail in mails[application.id] if mail.reviewer_id is None)
        shown = [others[id] for id in application.earlier if id in others]
        offers = _offers(application, made.get(application.id, []), own)
        answer_by = next((one.answer_by for one in offers if one.status == "open"), None)
        seen = {
            "offers": offers,
            "tags": tagged[application.id],
            "answers": _all_answers(application),
            "cv": cvs[application.cv_id],
            "scorer": score.scorer if score else None,
            "scores": score.criteria if score else [],
            "out_of": score.out_of if score else None,
            "rescoring": application.step is not None and application.total is not None,
            "earlier_scores": [s for s in scores[application.id] if s is not score],
            "tokens_in": used.tokens_in,
            "tokens_out": used.tokens_out,
            "cost_usd": round(used.cost_usd, 6),
            "verdicts": _without_paragraphs(own, since=hidden.get(application.id)),
            "can_undo": bool(own) and undo_rule.can_undo(tx, application, own[-1]),
            "mails": sorted(to_applicant, key=lambda mail: mail.position),
            "booking": bookings.get(application.booking_id or ""),
            "interviews": interviews[application.id],
            "earlier": [_earlier(application, other, given[other.id]) for other in shown],
            "submissions": [
                dict(kept)
                | {"answers": _all_answers(kept), "has_cv": bool(cvs[kept.cv_id].filename)}
                for kept in submissions[application.id]
            ],
            "next_deadline": next_deadline(application, answer_by),
            "hold": hold_on(application),
            "not_asked": missing_answers.not_asked(roles[application.role], application),
        }
        from_row = {f: getattr(application, f) for f in Application.model_fields if f not in seen}
        return Application.model_validate(from_row | seen)

    return [one(application) for application in applications]


def next_deadline(
    application: ApplicationRow, answer_by: datetime | None = None
) -> datetime | None:
    """Before a verdict that is the promised date, of which the delay note comes a little ahead."""
    if application.stage in AWAITING_VERDICT:
        return application.due_at
    if application.stage is Stage.BOOKED:
        return application.outcome_by
    if application.stage is Stage.OFFERED:
        return answer_by
    return next(iter(deadlines.running(application).values()), None)


def _offers(
    application: ApplicationRow, made: list[Offer], given: list[Verdict]
) -> list[OfferSeen]:
    last_given = {verdict.offer_id: verdict for verdict in given}
    made = sorted(made, key=lambda offer: last_given[offer.id].id or 0)
    standing = [offer for offer in made if not last_given[offer.id].undone_at]

    def status(offer: Offer) -> str:
        if offer not in standing:
            return "undone"
        if offer.answer or offer is not standing[-1]:
            return offer.answer or "replaced"
        return "open" if application.stage in WITH_AN_OFFER else "withdrawn"

    return [OfferSeen.model_validate(dict(offer) | {"status": status(offer)}) for offer in made]


def _without_paragraphs(given: list[Verdict], since: Verdict | None) -> list[VerdictSeen]:
    seen = [VerdictSeen.model_validate(verdict) for verdict in given]
    for verdict in seen[given.index(since) :] if since else ():
        verdict.paragraph = None
    return seen


def _interviews(
    tx: Tx, bookings: Iterable[Booking], roles: Mapping[str, RoleFile]
) -> defaultdict[str, list[InterviewSeen]]:
    """`roles` has each application's, by its id."""
    confirmed = [booking for booking in bookings if booking.status is BookingStatus.CONFIRMED]
    hosted = select(Reviewer.id, Reviewer.name)
    names = dict(tx.exec(hosted).all()) if any(one.host_ids for one in confirmed) else {}
    grouped = defaultdict(list)
    for one in sorted(confirmed, key=lambda booking: booking.round):
        host = listed([names[id] for id in one.host_ids]) if one.host_ids else None
        place = one.where(roles[one.application_id or ""])
        seen = InterviewSeen(**dict(one) | {"host": host, "place": place})
        grouped[one.application_id or ""].append(seen)
    return grouped


def _all_answers(sent: ApplicationRow | Submission) -> dict[str, Answer]:
    return sent.answers | by_key(sent.question_answers)


def _by_application(
    tx: Tx, table: type[Row], ids: list[str], without: Any = None
) -> defaultdict[str, list[Row]]:
    theirs = select(table).where(col(table.application_id).in_(ids)).order_by(col(table.id))
    grouped = defaultdict(list)
    for row in tx.exec(theirs if without is None else theirs.options(defer(without))):
        grouped[row.application_id or ""].append(row)
    return grouped


def _earlier(application: ApplicationRow, other: ApplicationRow, given: list[Verdict]) -> Earlier:
    return Earlier(
        id=other.id,
        role=other.role,
        match="address" if other.email_key == application.email_key else "possible",
        applied_at=other.applied_at,
        stage=other.stage,
        total=other.total,
        rubric_version=other.rubric_version,
        overrides=[
            Override(total=verdict.total, rubric_version=verdict.rubric_version, by=verdict.by)
            for verdict in given
            if verdict.total is not None and verdict.undone_at is None
        ],
    )
