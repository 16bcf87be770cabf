"""A page for applicants, in the company's look."""

from typing import Any

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages.render import render
from shortlist.hiring.careers import company


def show(request: Request, store: Store, template: str, /, **values: Any) -> Response:
    """The template extends `careers.html`. With no name set, it shows the `role`'s employer."""
    with store.read() as tx:
        look = company.look(tx)
    employer = look.name or (values["role"].employer if "role" in values else "")
    shared = {"company": look, "employer": employer, "source": "", "previewed": None}
    return render(request, template, **shared | values)
