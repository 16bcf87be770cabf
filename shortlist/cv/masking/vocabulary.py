"""The word lists that masking goes by."""

import re

from anyascii import anyascii


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names that are also everyday words, so that a capital letter alone does not make them a name.
EVERYDAY_NAMES = _words(
    """
    amber angel archer art ash autumn baker ball banks bar barber bass bell berry best bill bird
    bishop black blue bob bond book booker branch bridge bridges bright brook brooks brown bush
    butler buy can carpenter case cash chance chase child chip christian church clay cliff close
    cloud cook cooper core cox crane cross crystal dale dawn day dean don drew duke early east
    english faith farmer field fields fisher ford forest foster fox frank free french frost gates
    gene german glass gold golden good grace grant gray green grey guy hall hand hardy harmony head
    her hill him holder hope house hunt hunter jack job jobs joy judge just key king knight lake
    lamb lance lane law lead light line link little lock long love low main major man mark marks
    marshall mason master max mile miles miller mills min moon more name new nick noble north page
    park parks pat patience pay penny person pierce pool porter post power powers price prince rain
    ray read reed rice rich river rob rock rose rush sage sales sandy say school senior service
    sharp she shepherd short sky small smart snow song soon star steel sterling stock stone storm
    story street strong sue summer summers sun swan test the tan tin trinity turner user van victor
    wade walker wall ward waters weaver web weeks wells west white will win winter wise wolf wood
    woods work yang you young junior applicant candidate developer engineer
    """
)
# Names that are also languages, tools or months. Those are capitalised even mid-sentence.
TRADE_NAMES = _words(
    """
    ada ai alexa apollo april athena august aurora bert cassandra claude crystal dart dell django
    elm ember flask go haskell hudson hugo jan jasmine java jenkins julia june kafka lua mac mar
    maria max may maya mercury morgan nova pascal pearl perl phoenix python rails react ruby rust
    sam sap scala siri spark spring swift tesla travis unity watson
    """
)
PLACE_NAMES = _words(
    """
    adelaide austin brooklyn chad charlotte dallas denver florence france georgia hamilton holland
    houston india ireland israel jordan kent lincoln london madison milan orlando paris sofia sydney
    victoria virginia washington wellington york
    """
)
# Months, whole or cut short, that are also somebody's name.
MONTH_NAMES = _words(
    """
    jan mar march mars marco marzo apr april avril abril may mai mayo mei maj jun june juni junio
    jul july juli julio aug august agosto sep set nov dec
    """
)
PARTICLES = _words("al bin bint da das de del della den der di dos du el ibn la le ten van von zu")
PROPER_NOUNS = TRADE_NAMES | PLACE_NAMES
ALSO_WORDS = EVERYDAY_NAMES | PARTICLES | PROPER_NOUNS

INSTITUTION = re.compile(
    r"\b(?:Universit\w+|College|Institute|School|Academy|Hospital|Foundation|Bank|Group|Labs?"
    r"|Inc|Ltd|LLC|GmbH|Corp\w*|Award|Prize|Scholar\w*|Fellow\w*)\b"
)
OCCUPATION = re.compile(
    r"\b(?:engineer|developer|manager|designer|analyst|consultant|director|lead|scientist|intern"
    r"|architect|founder|teacher|nurse|experience|years?|remote)s?\b",
    re.IGNORECASE,
)
SECTION = re.compile(
    r"\b(?:employment|education|skills|profile|summary|projects|work|career|objective|about)\b",
    re.IGNORECASE,
)
# What stands beside a name in a heading or a footer.
STATIONERY = re.compile(
    r"\b(?:cv|curriculum|vitae|r[eé]sum[eé]|lebenslauf|page|profile|portfolio|contact|name"
    r"|dr|prof|phd|mba|[bm]sc)\b",
    re.IGNORECASE,
)
# A name is taken to stand within this many lines of the top.
HEADING_LINES = 3
YEAR = r"(?:19|20)\d\d"

_OTHER_SPELLINGS = {"ä": "ae?", "ö": "oe?", "ü": "ue?"}


def any_accents(pattern: str) -> str:
    """Let a pattern match its words without their accents too, as capitals and scans lose them.

    The pattern must have no accented letter inside square brackets.
    """
    return re.sub(
        "[ß-ž]", lambda c: f"(?:{c[0]}|{_OTHER_SPELLINGS.get(c[0]) or anyascii(c[0])})", pattern
    )
