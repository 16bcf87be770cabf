"""Erasure, its receipts, holds and export. An address goes in a body, since proxies log paths."""

from fastapi import Request, Response

from api.engine import files
from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Posted
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring.pages.application import application_page
from shortlist.engine import backup_plan, erasures
from shortlist.engine.errors import Invalid, NotFound
from shortlist.engine.text import Line, email_key
from shortlist.hiring.applications import rows
from shortlist.hiring.interviews.booking_events import unmatched_bookings
from shortlist.hiring.privacy import erasure, export
from shortlist.hiring.replies_and_cvs.deleting import arrivals_of
from shortlist.hiring.replies_and_cvs.tables import NO_CV
from shortlist.hiring.reports import records, role
from shortlist.hiring.retention import holds
from shortlist.hiring.role_drafts import tried

router = session.reviewer_router()


@router.get("/app/privacy")
def privacy_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        roles, held, receipts = role.roles(tx), holds.holds(tx), erasures.receipts(tx)
        values = {"holds": held, "days_in_backups": backup_plan.days_in_backups(tx)}
    return render(request, "privacy.html", roles=roles, receipts=receipts, **values)


@router.get("/app/receipts/{id}")
def receipt_page(request: Request, store: Store, id: str) -> Response:
    with store.read() as tx:
        receipt = erasures.receipt(tx, id)
    return render(request, "receipt.html", receipt=receipt)


@router.get("/app/applications/{id}/export")
def export_one(store: Store, id: str) -> Response:
    with store.read() as tx:
        return files.download("export.zip", export.export_application(tx, id), "application/zip")


@router.get("/app/applications/{id}/erase")
def erase_one_page(request: Request, store: Store, id: str) -> Response:
    with store.read() as tx:
        application = rows.application(tx, id)
    return render(request, "erase.html", applications=[application], email=None)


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
            applications, address = records.applications_under(tx, email), [email_key(email)]
            unmatched = len(unmatched_bookings(tx, address))
            is_a_cv = [one.batch != NO_CV for one in arrivals_of(tx, address)]
            counts = {"waiting": is_a_cv.count(True), "unread": is_a_cv.count(False)}
            counts["tried"] = len(tried.of(tx, address))
    except NotFound as error:
        raise Invalid({"email": str(error)}) from None
    values = {"applications": applications, "unmatched": unmatched, "email": email}
    return render(request, "erase.html", **values, **counts)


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
