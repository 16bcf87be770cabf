"""Text on its way to the model loses names, contact details and ids. Code puts them back."""

import re
from collections import defaultdict
from collections.abc import Mapping

from shortlist.cv.masking import mask_text
from shortlist.cv.masking.marks import PLACEHOLDERS
from shortlist.engine.conversation.cleaning import without_ids
from shortlist.engine.errors import Refused

# The answer to a typed "yes". The transcript adds how the proposal stands whenever it is read.
ONLY_TYPED = "Typing that does not confirm it."
UNCLEAR_NAME = "[a name]"
_TAG = re.compile(r"\[#(\d{1,9})\]")
_PLACEHOLDER = re.compile(f"({'|'.join(re.escape(str(one)) for one in PLACEHOLDERS.values())})")
# A CV puts these after a label, where masking looks for them. A question puts them in a sentence.
_TOLD_IN_A_SENTENCE = re.compile(
    r"(\b(?:(?:date of birth|birthday|age|nationality|religion|gender|address) is|born (?:on|in)"
    r"|lives at) )(?!\[)(?:[^,.;?!]|[,.](?= ?\d))+",
    re.I,
)
_LONGEST_QUOTE = 300


def tag(ref: int) -> str:
    """How an applicant is written in a question or an answer."""
    return f"[#{ref}]"


def refs_in(text: str) -> list[int]:
    return [int(ref) for ref in _TAG.findall(text)]


def with_names(text: str, names: Mapping[int, str]) -> str:
    return _TAG.sub(lambda found: names.get(int(found[1]), f"#{found[1]}"), text)


def masked_question(text: str) -> tuple[str, dict[str, list[str]]]:
    """The question without contact or personal details, and what each placeholder stood for."""
    masked = _TOLD_IN_A_SENTENCE.sub(r"\1[masked]", mask_text([text], name="", email="")[0])
    details, at = defaultdict(list), 0
    pieces = _PLACEHOLDER.split(masked)
    for before, placeholder, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        start = at + len(before)
        at = max(text.find(after, start + 1), start) if after.strip(".") else len(text) - len(after)
        details[placeholder].append(text[start:at].strip())
    return without_ids(masked), dict(details)


def with_details(note: str, details: Mapping[str, list[str]]) -> str:
    """A note gets back what the reviewer typed, as long as there is no doubt which goes where."""
    left = {placeholder: list(typed) for placeholder, typed in details.items()}
    for placeholder in set(_PLACEHOLDER.findall(note)):
        if note.count(placeholder) != len(left.get(placeholder, ())):
            raise Refused(
                f"It is not clear what {placeholder} stands for. Keep each one from the latest "
                "question, in order, or ask the reviewer to write the note on the applicant's page."
            )
    return _PLACEHOLDER.sub(lambda found: left[found[0]].pop(0), note)


def quotable(masked_line: str) -> str:
    """A CV must not be able to write a tag, and so speak of another applicant."""
    return without_ids(masked_line.replace("[#", "[ #"))[:_LONGEST_QUOTE]
