"""The page on which a host connects their calendar."""

import asyncio

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Form, Posted
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring.rights import needs
from shortlist.hiring.applications import rows
from shortlist.hiring.calendars import busy_cache, reading
from shortlist.hiring.team.access import Right

router = session.reviewer_router()


@router.get("/app/calendar")
@needs(Right.READ)
def calendar_page(request: Request, store: Store, me: SignedIn) -> Response:
    with store.read() as tx:
        kept = busy_cache.of(tx, me.id)
        busy = sorted(busy_cache.busy_times(tx, [me], zone := rows.usual_zone(tx)))
        coming = [(start, end) for start, end in busy if end > tx.now][:5]
    # No page holds the address, not even one that has just been refused.
    return render(request, "calendar.html", calendar=kept, coming=coming, zone=zone, typed=Form())


@router.post("/app/calendar")
@needs(Right.READ)
def connect_calendar(request: Request, store: Store, me: SignedIn, form: Posted) -> Response:
    if_refused(request, lambda: calendar_page(request, store, me))
    asyncio.run(reading.connect(store, me, form.text("address")))
    return go(request, "/app/calendar", "Your calendar is connected, and has been read.")


@router.post("/app/calendar/remove")
@needs(Right.READ)
def disconnect_calendar(request: Request, store: Store, me: SignedIn) -> Response:
    with store.write() as tx:
        busy_cache.disconnect(tx, me.id)
    return go(request, "/app/calendar", "Shortlist no longer has your calendar.")
