"""Signing in by a link. Opening the link only shows a button, so a mail scanner uses up nothing."""

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import cookies, limits, session
from api.engine.pages.forms import Posted
from api.engine.pages.render import go, if_refused, inside, render
from shortlist.engine import installation, reviewers
from shortlist.engine.errors import Conflict
from shortlist.engine.faults import mail_must_wait
from shortlist.engine.mail import notices
from shortlist.engine.text import Address

router = session.public_router(limits.reading, session.from_this_site)


@router.get("/sign-in")
def sign_in_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        sends_mail, is_held = installation.sends_mail(tx), mail_must_wait(tx)
    return render(request, "sign_in.html", sends_mail=sends_mail, is_held=is_held, token=None)


@router.post("/sign-in")
def ask_for_link(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: sign_in_page(request, store))
    limits.mailing(request, "sign-in")
    with store.write() as tx:
        if not installation.sends_mail(tx) or mail_must_wait(tx):
            raise Conflict("No link was mailed.")
        notices.mail_sign_in_link(tx, form.read("email", Address))
    message = (
        "If that is a reviewer’s address, a link is on its way to it, "
        "or went within the last minute and still works."
    )
    return go(request, "/sign-in", message)


@router.get("/sign-in/{token}")
def link_page(request: Request, store: Store, token: str) -> Response:
    with store.read() as tx:
        reviewer = reviewers.by_sign_in_link(tx, token)
    return render(request, "sign_in.html", token=token, name=reviewer.name)


@router.post("/sign-in/{token}")
def use_link(request: Request, store: Store, token: str) -> Response:
    with store.write() as tx:
        secret = reviewers.begin_session(tx, reviewers.sign_in(tx, token))
    response = go(request, inside(cookies.WANTED_PAGE.read(request) or "", "/app"))
    cookies.WANTED_PAGE.clear(request, response)
    cookies.SESSION.write(request, response, secret)
    return response
