"""Works out which posting an address names. Likeness of title and company plays no part."""

from urllib.parse import unquote

from shortlist.engine.web.addresses import is_web
from shortlist.seeking.postings.asides import checked_address, invited_address
from shortlist.seeking.postings.posting import Apply, Posting, digest
from shortlist.seeking.postings.sources import FORMATS
from shortlist.seeking.postings.terms import with_terms
from shortlist.seeking.web.addresses import canonical


def identity_of(url: str) -> str:
    return identity_on_a_board(url) or f"web:{canonical(url)}"


def identity_on_a_board(url: str) -> str | None:
    for name, format in FORMATS.items():
        if found := format.id_in(url):
            return f"{name}:{found}"
    return None


def finished(posting: Posting) -> Posting:
    """Adds what is worked out in the same way whatever the source."""
    own = identity_of(posting.url) if posting.url else f"text:{posting.version}"
    # A feed's entry is the posting that it links to. Any other form may be shared by many jobs.
    linked = identity_on_a_board(posting.apply.to) if posting.apply.to != posting.url else None
    identity, *aliases = dict.fromkeys(filter(None, [posting.identity, linked, own]))
    worked_out = {
        "identity": identity,
        "aliases": aliases,
        "apply": _apply(posting),
    }
    return with_terms(posting).model_copy(update=worked_out)


def stamped(posting: Posting) -> Posting:
    return posting.model_copy(update={"stamp": digest(posting.model_dump_json())})


def _apply(posting: Posting) -> Apply:
    to = posting.apply.to
    if posting.apply.channel != "form":
        return posting.apply
    linked = to.startswith("mailto:") and checked_address(unquote(to[7:].partition("?")[0]))
    if address := linked or invited_address(posting.text):
        return Apply(channel="mail", to=address)
    return Apply(to=to if to and is_web(to) else posting.url)
