"""Erasure, its receipts, holds and export. An address goes in a body, since proxies log paths."""

from fastapi import Request, Response

from api import files
from api.access import Store
from api.pages import session
from api.pages.application import application_page
from api.pages.forms import Posted
from api.pages.render import go, if_refused, render
from api.pages.session import SignedIn
from shortlist.errors import Invalid, NotFound
from shortlist.operations import erasure
from shortlist.store import rows
from shortlist.text import Line
from shortlist.views import export, records, retention, role

router = session.reviewer_router()


@router.get("/app/privacy")
def privacy_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        roles, holds, receipts = role.roles(tx), retention.holds(tx), retention.receipts(tx)
    return render(request, "privacy.html", roles=roles, holds=holds, receipts=receipts)


@router.get("/app/receipts/{id}")
def receipt_page(request: Request, store: Store, id: str) -> Response:
    with store.read() as tx:
        receipt = retention.receipt(tx, id)
    return render(request, "receipt.html", receipt=receipt)


@router.get("/app/applications/{id}/export")
def export_one(store: Store, id: str) -> Response:
    with store.read() as tx:
        return files.download("export.zip", export.export_application(tx, id), "application/zip")


@router.get("/app/applications/{id}/erase")
def erase_one_page(request: Request, store: Store, id: str) -> Response:
    with store.read() as tx:
        thread = rows.thread(tx, id)
    return render(request, "erase.html", threads=[thread], unmatched=0, email=None)


@router.post("/app/applications/{id}/erase")
def erase_one(request: Request, store: Store, me: SignedIn, id: str) -> Response:
    if_refused(request, lambda: application_page(request, store, id))
    with store.write() as tx:
        done = erasure.erase_application(tx, id, by=me.name)
    return go(request, f"/app/receipts/{done.id}")


@router.post("/app/privacy/find")
def find_address(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: privacy_page(request, store))
    email = form.read("email", Line)
    try:
        with store.read() as tx:
            threads, unmatched = records.under_address(tx, email)
    except NotFound as error:
        raise Invalid({"email": str(error)}) from None
    return render(request, "erase.html", threads=threads, unmatched=unmatched, email=email)


@router.post("/app/privacy/export")
def export_all(store: Store, form: Posted) -> Response:
    with store.read() as tx:
        data = export.export_address(tx, form.read("email", Line))
    return files.download("export.zip", data, "application/zip")


@router.post("/app/privacy/erase")
def erase_all(request: Request, store: Store, me: SignedIn, form: Posted) -> Response:
    if_refused(request, lambda: find_address(request, store, form))
    with store.write() as tx:
        done = erasure.erase_address(tx, form.read("email", Line), by=me.name)
    return go(request, f"/app/receipts/{done.id}")
