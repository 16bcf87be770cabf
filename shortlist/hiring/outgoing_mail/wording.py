"""A role's own opening for a mail, which takes the place of the standard one."""

import re

from shortlist.engine.language import languages
from shortlist.engine.language.messages import translatable, words
from shortlist.hiring.roles.role_file import RoleFile

# Translators: Words with which a letter's greeting begins. Give any number.
_GREETINGS = translatable("dear, hello, hi, hey")


def filled_in(role: RoleFile, key: str, name: str) -> str:
    """`name` is empty if it is not fit to greet someone with."""
    text: str = getattr(role.wording, key)
    if not name and languages.current() != languages.ENGLISH:
        # Their words for "applicant" have a gender.
        text = re.sub(r"^\{name\},? *|,? *\{name\}", "", text)
    text = text.replace("{role}", role.title).replace("{employer}", role.employer)
    return text.replace("{name}", name or "applicant")


def greets(opening: str) -> bool:
    """Whether it has a greeting of its own, so that ours is left out."""
    greetings = "|".join(map(re.escape, words(_GREETINGS)))
    return re.match(rf"\W*(?:{greetings})(?![\w-])", opening.lower()) is not None
