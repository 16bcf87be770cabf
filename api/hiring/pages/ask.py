"""The pages of Ask, where a reviewer asks about applicants in plain words."""

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages.forms import Posted
from api.engine.pages.render import go, if_refused, public_address, render
from api.engine.pages.session import SignedIn, reviewer_router
from api.hiring.rights import needs
from shortlist.engine.installation import has_a_model
from shortlist.hiring.asking import conversations, proposals, questions
from shortlist.hiring.asking.toolbox import TOOLBOX
from shortlist.hiring.asking.transcript import headings, transcript
from shortlist.hiring.team.access import Right

router = reviewer_router()


@router.get("/app/ask")
@needs(Right.READ)
def ask_page(request: Request, store: Store, me: SignedIn) -> Response:
    with store.read() as tx:
        earlier, can_ask = headings(tx, me), has_a_model(tx)
    lasts = store.settings.conversation_lasts
    return render(request, "ask.html", earlier=earlier, can_ask=can_ask, lasts=lasts)


@router.post("/app/ask")
@needs(Right.READ)
def begin_conversation(request: Request, store: Store, me: SignedIn, form: Posted) -> Response:
    if_refused(request, lambda: ask_page(request, store, me))
    with store.write() as tx:
        id = conversations.begin(tx, form.text("role"), by=me).id
        questions.ask(tx, id, form.text("example") or form.text("question"), by=me)
    return go(request, _latest(id))


@router.get("/app/ask/{id}")
@needs(Right.READ)
def conversation_page(
    request: Request, store: Store, me: SignedIn, id: str, look: int = 0
) -> Response:
    with store.read() as tx:
        talk = transcript(tx, id, me)
    # A browser would only scroll to an address that differs by its fragment alone.
    again = f"/app/ask/{id}?look={look + 1}#latest"
    response = render(request, "conversation.html", talk=talk, again=again)
    if talk.is_working and request.method == "GET":  # A refusal stays, to be read.
        seconds = 5 if talk.is_unattended else 1
        response.headers["Refresh"] = f"{seconds}; url={public_address(request, again)}"
    return response


@router.get("/app/proposals/{number}")
@needs(Right.READ)
def proposal_link(request: Request, store: Store, me: SignedIn, number: str) -> Response:
    """What an MCP client is given, since it must not hold the conversation's id."""
    with store.read() as tx:
        return go(request, f"/app/ask/{TOOLBOX.proposal(tx, number, me).id}")


@router.post("/app/ask/{id}/questions")
@needs(Right.READ)
def ask_again(request: Request, store: Store, me: SignedIn, form: Posted, id: str) -> Response:
    if_refused(request, lambda: conversation_page(request, store, me, id))
    with store.write() as tx:
        questions.ask(tx, id, form.text("question"), by=me, after=form.read("after", int))
    return go(request, _latest(id))


@router.post("/app/ask/{id}/confirm")
@needs(Right.READ)
def confirm(request: Request, store: Store, me: SignedIn, form: Posted, id: str) -> Response:
    if_refused(request, lambda: conversation_page(request, store, me, id))
    with store.write() as tx:
        turn = proposals.confirm(tx, id, form.read("turn", int), by=me, on_page=True)
    return go(request, f"/app/ask/{id}#outcome-{turn.number}")


@router.post("/app/ask/{id}/dismiss")
@needs(Right.READ)
def dismiss(request: Request, store: Store, me: SignedIn, form: Posted, id: str) -> Response:
    if_refused(request, lambda: conversation_page(request, store, me, id))
    with store.write() as tx:
        proposals.dismiss(tx, id, form.read("turn", int), by=me)
    return go(request, _latest(id))


@router.post("/app/ask/{id}/stop")
@needs(Right.READ)
def stop(request: Request, store: Store, me: SignedIn, id: str) -> Response:
    with store.write() as tx:
        conversations.stop(tx, id, by=me)
    return go(request, _latest(id))


@router.post("/app/ask/{id}/delete")
@needs(Right.READ)
def discard(request: Request, store: Store, me: SignedIn, id: str) -> Response:
    with store.write() as tx:
        conversations.discard(tx, id, by=me)
    return go(request, "/app/ask", "The conversation is deleted.")


def _latest(id: str) -> str:
    return f"/app/ask/{id}#latest"
