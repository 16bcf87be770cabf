"""Implements `seek list`, `show`, `add` and `read`."""

import asyncio
import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from cli.output import AsJson, say, say_json, table
from cli.seek import running
from cli.seek.cards import say_pursuit
from shortlist.engine.errors import Refused
from shortlist.engine.failures import Failure
from shortlist.engine.section import from_utf8
from shortlist.engine.text import counted
from shortlist.seeking.postings.listing import read_file
from shortlist.seeking.postings.paging import fetch_pages
from shortlist.seeking.postings.pasted import from_text
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.postings.source import KINDS, find_source
from shortlist.seeking.pursuits.views import card
from shortlist.seeking.search import adding, keeping, views
from shortlist.seeking.search.tables import Stage
from shortlist.seeking.search.views import pay_in_words
from shortlist.seeking.web.fetcher import Fetcher


def list_(stage: Stage | None = None, as_json: AsJson = False) -> None:
    """List every posting, the best first."""
    with running.database() as database, database.read() as tx:
        found = views.everything(tx, stage)
        if as_json:
            sys.stdout.buffer.writelines(chain([b'{"items": '], views.as_json(found), [b"}\n"]))
        elif lines := [(p.id, p.stage, _fit(p), p.title, p.company, p.reason) for p in found]:
            table(("Id", "Stage", "Fit", "Title", "Company", "Reason"), lines)
        else:
            say("There are none.")


def show(id: str, as_json: AsJson = False) -> None:
    """Show one posting, with its evidence and gaps, and exactly what would go."""
    with running.database() as database, database.read() as tx:
        one = card(tx, id)
    if as_json:
        say_json(one)
        return
    facts = one.company, "; ".join(one.locations), one.workplace, pay_in_words(one.pay), one.url
    say(f"{one.title}\n{' · '.join(filter(None, facts))}")
    for twin in one.twins:
        say(f"Also in {'; '.join(twin.locations)}: {twin.id}")
    if one.credit:
        say(f"From {one.credit.name}: {one.credit.url}")
    say(f"Stage: {one.stage}. {one.reason or ''}")
    say(f"Revision: {one.revision}. Fit: {_fit(one) or 'none'}.\n")
    for what, quote in (("Pay", one.pay_quote), ("Workplace", one.workplace_quote)):
        if quote:
            say(f"{what}, from its text: {quote}")
    for check in one.limits:
        say(f"{check.answer:9}{check.reason}")
    for asked in one.requirements:
        say(f"{asked.met:9}{asked.text}{' (must)' if asked.must else ''}")
        for label, terms in (("Your CV has", asked.has), ("Your CV lacks", asked.lacks)):
            if terms:
                say(f"{'':11}{label}: {', '.join(terms)}")
        for quote in asked.quotes:
            say(f"{'':11}CV: {quote}")
    for line in one.code_word_requests:
        say(f"It asks this of its reader, which was kept from the scorer: {line}")
    say(f"\n{one.text}\n")
    say_pursuit(one)


def add(url: Annotated[str, typer.Argument(help="An address, or - to paste the text.")]) -> None:
    """Bring in one posting. It is scored whatever your limits say."""
    pasted = from_text(from_utf8(sys.stdin.buffer.read(), "text")) if url == "-" else None
    with running.database() as database:
        if pasted:
            with database.write() as tx:
                id, is_new = keeping.add_by_hand(tx, pasted)
        else:
            id, is_new = asyncio.run(adding.add_at(database, url))
    say(f"Added as {id}" if is_new else f"You have this one already, as {id}")


def read(
    source: Annotated[str, typer.Argument(metavar="URL_OR_FILE")],
    kind: Annotated[str | None, typer.Option(help=f"One of {KINDS}.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the postings that a source or a saved reply yields. Nothing is stored."""
    if "://" not in source and Path(source).exists():
        contents = read_file(Path(source), kind)
        found, malformed = contents.postings, contents.malformed
        if contents.note:
            print(contents.note, file=sys.stderr)
    else:
        found, malformed = asyncio.run(_read(source, kind))
    if malformed:
        print(f"{counted(malformed, 'posting')} could not be read.", file=sys.stderr)
    if as_json:
        say_json({"items": found})
        return
    if not found:
        say("There are no open postings.")
        return
    table(
        ("Title", "Company", "Places", "Workplace", "Pay"),
        (
            (p.title, p.company, "; ".join(p.locations), p.workplace, pay_in_words(p.pay))
            for p in found
        ),
    )


async def _read(url: str, kind: str | None) -> tuple[list[Posting], int]:
    try:
        async with Fetcher() as fetcher:
            pages = [p async for p in fetch_pages(fetcher, await find_source(fetcher, url, kind))]
    except Failure as failure:
        raise Refused(failure.reason) from None
    if note := pages[-1].note:
        print(note, file=sys.stderr)
    found = {posting.identity: posting for page in pages for posting in page.postings}
    return list(found.values()), sum(page.malformed for page in pages)


def _fit(one: views.Listed) -> str:
    warning = f", which {one.scorer_warning}" if one.scorer_warning else ""
    return "" if one.fit is None else f"{one.fit} ({one.scorer}{warning})"
