"""Uses pages over HTTP as a browser without scripts would: by their own forms and links."""

from dataclasses import dataclass, field
from functools import cache
from html.parser import HTMLParser
from urllib.parse import urljoin

from fastapi.testclient import TestClient

from api.app import create_app
from api.engine.access import RateLimits
from shortlist.engine import reviewers
from shortlist.engine.reviewers import Reviewer


class Visitor:
    def __init__(self, database, address="192.0.2.1"):
        if shared_app().state.database is not database:
            shared_app().state.database, shared_app().state.rate_limits = database, RateLimits()
        self.database = database
        self.http = TestClient(
            shared_app(), base_url=urljoin(database.settings.public_url, "/"), client=(address, 1)
        )

    def open(self, path):
        return Page(self, self.http.get(path))

    def sign_in(self, reviewer):
        self.open(sign_in_link(self.database, reviewer)).press("Continue")
        return self


def sign_in_link(database, reviewer):
    with database.write() as tx:
        return reviewers.sign_in_link(tx, tx.get_one(Reviewer, reviewer.id))


@cache
def shared_app():
    """Building the routes takes longer than most tests do."""
    return create_app(None)


@dataclass
class Element:
    tag: str
    attributes: dict
    form: "Element | None"
    text: str = ""
    options: list = field(default_factory=list)


class Page(HTMLParser):
    def __init__(self, visitor, response):
        super().__init__()
        self.visitor, self.response = visitor, response
        self.status, self.html, self.path = response.status_code, response.text, response.url.path
        self.elements, self._open, self._form, self._words = [], [], None, []
        if "html" in response.headers.get("content-type", ""):
            self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        element = Element(tag, dict(attributes), self._form)
        self.elements.append(element)
        if tag == "form":
            self._form = element
        elif tag == "option":
            self._open[-1].options.append(element.attributes)
        elif tag in ("a", "button", "textarea", "select", "script"):
            self._open.append(element)

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif self._open and self._open[-1].tag == tag:
            self._open.pop()
        if tag in ("dt", "dd", "th", "td", "p", "li"):
            self._words.append(" ")

    def handle_data(self, data):
        self._words.append(data)
        for element in self._open:
            element.text += data

    def all(self, tag, text=""):
        return [e for e in self.elements if e.tag == tag and e.text.strip().startswith(text)]

    def follow(self, text):
        return self.visitor.open(self.all("a", text)[0].attributes["href"])

    def value(self, name):
        return next(v for e in self.elements for n, v in _sent_by(e) if n == name)

    def press(self, text, fields=None, *, cv=None, nth=0, **more):
        """Sends the form of the button that starts with `text`. None unticks a box."""
        assert self.all("button", text), f"No “{text}” button in: {self.text}"
        button = self.all("button", text)[nth]
        own = [e for e in self.elements if e.form is button.form]
        data = {}
        for name, value in (pair for element in own for pair in _sent_by(element)):
            data.setdefault(name, []).append(value)
        changes = (fields or {}) | more
        assert changes.keys() <= {e.attributes.get("name") for e in own}, "No such field."
        if "name" in button.attributes:
            data[button.attributes["name"]] = button.attributes["value"]
        data = {name: value for name, value in (data | changes).items() if value is not None}
        action = button.attributes.get("formaction") or button.form.attributes["action"]
        if button.form.attributes.get("method") != "post":
            return Page(self.visitor, self.visitor.http.get(action, params=data))
        files = {name: data.pop(name) for name in changes if _is_a_file(changes[name])}
        files = (files | {"cv": cv} if cv else files) or None
        return Page(self.visitor, self.visitor.http.post(action, data=data, files=files))


def _is_a_file(value):
    return isinstance(value, tuple) and bytes in map(type, value)


def _sent_by(element):
    name, kind = element.attributes.get("name"), element.attributes.get("type")
    is_unticked = kind in ("checkbox", "radio") and "checked" not in element.attributes
    if element.tag == "textarea":
        yield name, element.text
    elif element.tag == "select":
        yield (
            name,
            next((o for o in element.options if "selected" in o), element.options[0])["value"],
        )
    elif element.tag == "input" and kind != "file" and not is_unticked:
        yield name, element.attributes.get("value", "")
