"""The named people who decide."""

from fastapi import Request, Response

from api.access import Store
from api.pages import cookies, session
from api.pages.forms import Posted
from api.pages.render import go, if_refused, render
from api.pages.session import SignedIn
from shortlist.errors import Conflict
from shortlist.operations import reviewers
from shortlist.store import rows

router = session.reviewer_router()


def _show(request: Request, store: Store, **shown_once: str) -> Response:
    with store.read() as tx:
        everyone = rows.reviewers(tx)
    return render(request, "reviewers.html", reviewers=everyone, shown_once=shown_once)


@router.get("/app/reviewers")
def reviewers_page(request: Request, store: Store) -> Response:
    return _show(request, store)


@router.post("/app/reviewers")
def add_reviewer(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: _show(request, store))
    with store.write() as tx:
        added, _ = reviewers.add(tx, form.text("name"), form.text("email"))
        link = None if rows.sends_mail(tx) else reviewers.sign_in_link(tx, added)
        if link is None:
            reviewers.mail_sign_in_link(tx, added.email)
    if link is None:
        return go(request, "/app/reviewers", "Added. A sign-in link is on its way to them.")
    del request.state.form
    return _show(request, store, link=link, name=added.name)


@router.post("/app/reviewers/remove")
def remove_reviewer(request: Request, store: Store, me: SignedIn, form: Posted) -> Response:
    if_refused(request, lambda: _show(request, store))
    with store.write() as tx:
        if reviewers.remove(tx, form.text("reviewer")).id == me.id:
            raise Conflict("Only another reviewer can remove you, so that one always remains.")
    return go(request, "/app/reviewers", "Removed. Their verdicts keep their name.")


@router.post("/app/reviewers/token")
def replace_token(request: Request, store: Store, me: SignedIn, form: Posted) -> Response:
    """Only its owner sees the new token: with it, anyone could decide under their name."""
    with store.write() as tx:
        reviewer = reviewers.by_address(tx, form.text("reviewer"))
        token = reviewers.replace_token(reviewer)
    if reviewer.id != me.id:
        message = "Their token no longer works. They can sign in again and make a new one."
        return go(request, "/app/reviewers", message)
    request.state.reviewer = reviewer
    response = _show(request, store, token=token)
    session.renew(request, response, reviewer)
    return response


@router.post("/app/sign-out")
def sign_out(request: Request, store: Store, me: SignedIn) -> Response:
    with store.write() as tx:
        reviewers.sign_out(tx, me)
    response = go(request, "/sign-in", "You are signed out on every device.")
    cookies.SESSION.clear(request, response)
    return response
