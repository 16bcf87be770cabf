"""Makes a posting from pasted text, for the sites that no program may read."""

import re

from shortlist.engine.errors import Invalid
from shortlist.engine.web.addresses import web_address
from shortlist.seeking.postings.identity import finished
from shortlist.seeking.postings.pay import pay_in
from shortlist.seeking.postings.posting import Posting, workplace_in

MAX_CHARACTERS = 100_000
_FEWEST_WORDS = 10


def from_text(text: str, *, title: str = "", company: str = "", url: str = "") -> Posting:
    """The title is the first line unless it is given. The address is kept, and never called."""
    if len(text) > MAX_CHARACTERS:
        raise Invalid({"text": f"This is over {MAX_CHARACTERS:,} characters. Paste one posting."})
    try:
        url = url.strip() and web_address(url)
    except ValueError as error:
        raise Invalid({"url": str(error)}) from None
    text = Posting(title="Pasted", text=text).text
    if len(re.findall(r"\w{1,12}", text)) < _FEWEST_WORDS:
        raise Invalid({"text": "This is too short. Paste the whole of the posting."})
    location = _labelled(text, "locations?")
    try:
        posting = Posting(
            title=title.strip() or _labelled(text, "(?:job )?title") or text.partition("\n")[0],
            company=company.strip() or _labelled(text, "company|employer"),
            url=url,
            locations=location.split(";"),
            workplace=workplace_in(_labelled(text, "workplace"), location),
            pay=pay_in(_labelled(text, "salary|pay|compensation|rate")),
            text=text,
        )
    except ValueError:
        raise Invalid({"title": "Give the job's title."}) from None
    return finished(posting)


def _labelled(text: str, label: str) -> str:
    found = re.search(rf"^(?:{label}) ?:\s?(.+)", text, re.IGNORECASE | re.MULTILINE)
    return found[1][:300] if found else ""
