"""Turns a template and its values into the bytes of a message."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import parseaddr
from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape

from shortlist.engine.language import languages, templating
from shortlist.engine.language.messages import colon, gettext
from shortlist.engine.mail.composing import File, compose
from shortlist.engine.mail.smtp import host, idempotency_header
from shortlist.engine.mail.tables import Mail
from shortlist.engine.settings import Settings
from shortlist.engine.text import counted

POSTMARK_METADATA = "mail"


@cache
def _templates(package: str) -> Environment:
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templating.install(templates)
    templates.filters.update(counted=counted)
    return templates


@dataclass(frozen=True)
class Letterhead:
    """The sender's own look. Each part may be empty."""

    name: str = ""
    logo_url: str = ""
    site: str = ""
    privacy_url: str = ""
    imprint_url: str = ""
    button: tuple[str, str, str] = ("#1f5f4a", "#fff", "#1f5f4a")  # Its fill, text and edge.

    @property
    def links(self) -> dict[str, str]:
        named = {
            gettext("Our site"): self.site,
            gettext("Privacy notice"): self.privacy_url,
            gettext("Imprint"): self.imprint_url,
        }
        return {text: link for text, link in named.items() if link}


@dataclass
class Letter:
    """What one mail says, before it is put in an envelope."""

    to_name: str
    to_address: str
    from_name: str
    values: dict[str, Any]
    reply_to: str | None = None
    calendar: tuple[str, bytes] | None = None  # The method, and the iCalendar text.
    files: list[File] = field(default_factory=list)
    mentions: list[str] = field(default_factory=list)
    templates: str = __package__  # The package in which its template is looked for first.
    references: list[str] = field(default_factory=list)  # The Message-IDs that it follows.
    is_automatic: bool = True
    letterhead: Letterhead = Letterhead()
    language: str = languages.ENGLISH


def render(settings: Settings, mail: Mail, letter: Letter, now: datetime) -> bytes:
    with languages.using(letter.language):
        return _render(settings, mail, letter, now)


def _render(settings: Settings, mail: Mail, letter: Letter, now: datetime) -> bytes:
    """A template's first line is the subject. The HTML part is made from the same paragraphs."""
    written = _templates(letter.templates).get_template(f"{mail.kind}.txt").render(letter.values)
    subject, _, text = re.sub(r"\n{3,}", "\n\n", written).strip().partition("\n\n")
    paragraphs = [_paragraph(settings, paragraph) for paragraph in text.split("\n\n")]
    html = (
        _templates(letter.templates)
        .get_template("layout.html")
        .render(subject=subject, paragraphs=paragraphs, head=letter.letterhead)
    )
    if links := letter.letterhead.links:
        text += "\n\n" + "\n".join(f"{words}{colon()} {link}" for words, link in links.items())

    sender_name, sender = parseaddr(settings.mail_from)
    headers = {
        "Reply-To": letter.reply_to,
        "In-Reply-To": "".join(letter.references[-1:]),
        "References": " ".join(letter.references),
        "Auto-Submitted": "auto-generated" if letter.is_automatic else None,
        "X-Shortlist-Kind": mail.kind,
    }
    if header := idempotency_header(settings):
        headers[header] = mail.key
    if host(settings).endswith(".postmarkapp.com"):
        # Postmark would replace the Message-ID, and its webhook returns only the metadata.
        headers |= {"X-PM-KeepID": "true", f"X-PM-Metadata-{POSTMARK_METADATA}": mail.id}
    return compose(
        sender=(sender_name or letter.from_name, sender),
        to=(letter.to_name, letter.to_address),
        subject=subject,
        date=now,
        message_id=f"<{mail.id}@{sender.partition('@')[2]}>",
        text=text,
        html=html,
        calendar=letter.calendar,
        files=letter.files,
        headers=headers,
    )


def _paragraph(settings: Settings, text: str) -> dict[str, str]:
    """Only a link of our own becomes a button."""
    link = re.fullmatch(rf"([^\n]+?)[^\S\n]?:\n({re.escape(settings.public_url)}/\S*)", text)
    return {"text": link[1], "link": link[2]} if link else {"text": text, "link": ""}
