"""The letter around the sentences. Code writes its opening and its end, which claim nothing."""

import re
from collections.abc import Sequence

from shortlist.seeking.documents.packet import CoverLetter, Sentence
from shortlist.seeking.postings.posting import Posting


def from_template(template: str, posting: Posting, name: str) -> CoverLetter:
    values = {"title": posting.title, "company": posting.company or "your company", "name": name}
    text = re.sub(r"\{(title|company|name)\}", lambda found: values[found[1]], template)
    return CoverLetter(text=text)


def from_sentences(sentences: Sequence[Sentence], posting: Posting, name: str) -> CoverLetter:
    at = f" at {posting.company}" if posting.company else ""
    paragraphs = [
        "Hello,",
        f"I am applying for the position of {posting.title}{at}.",
        " ".join(one.text for one in sentences if not one.problem),
        f"Kind regards,\n{name}",
    ]
    return CoverLetter(text="\n\n".join(paragraphs), sentences=list(sentences))
