"""Tells a company, school or place from the applicant who shares its name.

What it finds reaches the model unmasked, so it takes only wording that cannot be about a person.
"""

import re

_LEADS_TO_A_PLACE = (
    r"(?:work(?:s|ed|ing)?|stud(?:y|ies|ied|ying)|intern(?:s|ed|ship)?|employed|trained|taught"
    r"|job|years?|degree|was|were|been|anyone|anybody) (?:at|in)|experience at"
    r"|(?:live[sd]?|living|based|born|grew up) (?:in|near)"
    r"|(?:graduated?|graduates|anyone|anybody|people|who is|who comes) from"
    r"|who (?:went to|attended)|who(?: has)? (?:ever )?worked for|relocate to"
    r"|(?:university|college|school|institute|bank|city) of"
)
# The name may have begun already, as in "at Ernst & Young" or "at Arthur Young".
_BEFORE = re.compile(rf"\b(?i:{_LEADS_TO_A_PLACE}) (?:the )?(?:St\.? |\w+ & |[A-Z]\w+ ){{0,2}}$")
_AFTER = re.compile(
    r"(?:['’]s)?(?:,(?= (?i:ltd|inc|ll[cp])\b))?"
    r" (?:(?i:(?:&|and) (?:co(?!-)|sons|partners|associates)|ltd|inc|llc|llp|plc|gmbh)"
    r"|University|College|Limited|Group|Bank|Labs|School|Academy|Institute|Hospital|Foundation"
    r"|Consulting|Street|Road|County)\b"
)
# "At Young's firm" speaks of Young, where "at McDonald's?" does not.
_OWNS_SOMETHING = re.compile(r"['’]s (?!(?:and|or|before|in|for)\b)\w")


def is_a_place(before: str, after: str) -> bool:
    """Whether the word between these two stretches of a question names one."""
    is_led_to = _BEFORE.search(before) and not _OWNS_SOMETHING.match(after)
    return bool(_AFTER.match(after) or is_led_to)
