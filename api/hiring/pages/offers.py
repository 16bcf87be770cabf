"""Making an offer, withdrawing it, and recording its answer."""

from datetime import date

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import ENDS_WITH_A_CV, Posted
from api.engine.pages.render import if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring import sent_files
from api.hiring.pages.application import Change
from api.hiring.rights import needs
from shortlist.engine.text import Line, Prose
from shortlist.hiring.applications import rows
from shortlist.hiring.review import offers
from shortlist.hiring.review.application import application_view
from shortlist.hiring.review.tables import OfferAnswer
from shortlist.hiring.team.access import Right

router = session.reviewer_router()


@router.get("/app/applications/{id}/offer")
@needs(Right.DECIDE)
def offer_page(request: Request, store: Store, id: str) -> Response:
    with store.read() as tx:
        return render(request, "offer.html", one=application_view(tx, id))


@router.post("/app/applications/{id}/offer", max_body_size=ENDS_WITH_A_CV)
@needs(Right.DECIDE)
def make_offer(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    if_refused(change.request, lambda: offer_page(change.request, change.store, id))
    file = sent_files.chosen(form)
    with change.store.write() as tx:
        role = rows.role(tx, rows.application(tx, id).role).file
        terms = offers.Terms(
            message=form.read("message", Prose),
            answer_by=form.instant("answer_by", role.zone),
            pay=form.optional("pay", Line),
            start_date=form.optional("start_date", date, "Give a date, or leave this empty."),
        )
        application = offers.make(tx, id, terms, file, by=me, revision=form.read("revision", int))
    said = f"The offer goes in {role.timing.undo_window.in_words}."
    return change.done(said, undo=application.revision, mails=True)


@router.post("/app/applications/{id}/offer/withdraw")
@needs(Right.DECIDE)
def withdraw_offer(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        revision, paragraph = form.read("revision", int), form.read("why", Prose)
        application = offers.withdraw(tx, id, by=me, revision=revision, paragraph=paragraph)
        window = rows.role(tx, application.role).file.timing.undo_window
    said = f"The offer can no longer be accepted. The mail goes in {window.in_words}."
    return change.done(said, undo=application.revision, mails=True)


@router.post("/app/applications/{id}/offer/answer")
@needs(Right.DECIDE)
def record_answer(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        given = form.read("answer", OfferAnswer, "Choose their answer.")
        offer_id, reason = form.read("offer_id", Line), form.read("their_reason", Prose)
        offers.answer(tx, id, offer_id, given, reason, by=me.name)
    return change.done(f"The offer is {given}.")
