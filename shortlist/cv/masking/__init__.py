"""Hides who the applicant is from the model, and leaves what they have done.

Each detail becomes a fixed placeholder whatever its length or form, so two CVs that differ only
in these details come out the same.
"""

import re
from collections.abc import Sequence

from shortlist.cv.masking.blocks import mask_blocks
from shortlist.cv.masking.cells import mask_cells
from shortlist.cv.masking.contacts import mask_contacts
from shortlist.cv.masking.labels import mask_labelled
from shortlist.cv.masking.marks import PLACEHOLDERS
from shortlist.cv.masking.names import Name
from shortlist.cv.masking.personal import mask_phrases
from shortlist.cv.masking.places import mask_places
from shortlist.cv.masking.wraps import gather_contacts, gather_labelled


def mask(lines: Sequence[str], *, name: str, email: str) -> list[str]:
    """A CV's lines in the same order, without the applicant's identity or personal details."""
    masked = mask_blocks(_with_marks(lines, name, email))
    return [line.translate(PLACEHOLDERS) for line in masked]


def mask_text(lines: Sequence[str], *, name: str, email: str) -> list[str]:
    """The same for a question or a letter, which has no block of personal details."""
    return [line.translate(PLACEHOLDERS) for line in _with_marks(lines, name, email)]


def _with_marks(lines: Sequence[str], name: str, email: str) -> list[str]:
    person = Name(name)
    if email.strip():
        own_address = re.compile(rf"(?<![\w.+-]){re.escape(email.strip())}(?![\w-])", re.I)
        # The general pattern knows only the usual forms, and this one may be unusual.
        lines = [own_address.sub("a@example.com", line) for line in lines]
    masked = mask_contacts(gather_contacts(lines, person, email), person, email.partition("@")[0])
    masked = [mask_labelled(line) for line in gather_labelled(mask_cells(masked))]
    return [mask_phrases(line) for line in mask_places(person.mask(masked))]
