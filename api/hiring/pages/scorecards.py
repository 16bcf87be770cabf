"""The scorecard that follows an interview."""

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Posted, Word
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring.rights import needs
from shortlist.engine.text import Prose
from shortlist.hiring.interviews import scorecards
from shortlist.hiring.interviews.tables import Recommendation
from shortlist.hiring.review.application import application_view
from shortlist.hiring.team.access import Right

router = session.reviewer_router()

_NOT_COVERED = "none"


@router.get("/app/applications/{id}/scorecard")
@needs(Right.NOTE)
def scorecard_page(
    request: Request, store: Store, me: SignedIn, id: str, interview: Word = ""
) -> Response:
    with store.read() as tx:
        one, cards = application_view(tx, id), scorecards.seen_by(tx, id, me)
    likely = cards.owed or cards.open or [each.id for each in one.interviews]
    wanted = [interview] if interview else likely[-1:]
    shown = next((each for each in one.interviews if each.id in wanted), None)
    return render(request, "scorecard.html", one=one, interview=shown, scorecards=cards)


@router.post("/app/applications/{id}/scorecard")
@needs(Right.NOTE)
def save_scorecard(request: Request, store: Store, me: SignedIn, form: Posted, id: str) -> Response:
    interview = form.text("interview")
    if_refused(request, lambda: scorecard_page(request, store, me, id, interview))
    was_there = not form.text("absent")
    levels = {
        key: None if typed == _NOT_COVERED else form.read(f"levels.{key}", int)
        for key, typed in form.under("levels").items()
    }
    chosen = was_there and form.read("recommendation", Recommendation, "Choose a recommendation.")
    with store.write() as tx:
        notes = form.read("notes", Prose)
        scorecards.leave(
            tx, id, interview, by=me, levels=levels, recommendation=chosen or None, notes=notes
        )
    message = "Your scorecard is in." if was_there else "Noted: you have no scorecard to give."
    return go(request, f"/app/applications/{id}", message, about=id)
