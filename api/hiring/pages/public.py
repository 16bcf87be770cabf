"""Renders a page for applicants, in the company's look."""

from typing import Any

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages.render import render
from shortlist.engine.store.database import Tx
from shortlist.hiring.careers import company


def show(request: Request, store: Store, template: str, /, **values: Any) -> Response:
    """The template extends `careers.html`. With no name set, it shows the `role`'s employer."""
    with store.read() as tx:
        shared = look(tx, values["role"].employer if "role" in values else "")
    return render(request, template, **shared | values)


def look(tx: Tx, employer: str = "") -> dict[str, Any]:
    """What `careers.html` needs."""
    found = company.look(tx)
    return {"company": found, "employer": found.name or employer, "source": "", "previewed": None}
