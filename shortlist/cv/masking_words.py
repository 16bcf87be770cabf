"""The word lists that masking goes by."""

import re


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
# Names that are also languages, tools or months. Mid-sentence, those have a capital too.
TRADE_NAMES = _words(
    """
    ada ai alexa apollo april athena august aurora bert cassandra claude crystal dart dell django
    elm ember flask go haskell hudson hugo jan jasmine java jenkins julia june kafka lua mac mar
    maria max may maya mercury morgan nova pascal pearl perl phoenix python rails react ruby rust
    sam sap scala siri spark spring swift tesla travis unity watson
    """
)
PARTICLES = _words("al bin bint da das de del della den der di dos du el ibn la le ten van von zu")

INSTITUTION = re.compile(
    r"\b(?:Universit\w+|College|Institute|School|Academy|Hospital|Foundation|Bank|Group|Labs?"
    r"|Inc|Ltd|LLC|GmbH|Corp\w*|Award|Prize|Scholar\w*|Fellow\w*)\b"
)
OCCUPATION = re.compile(
    r"\b(?:engineer|developer|manager|designer|analyst|consultant|director|lead|scientist|intern"
    r"|architect|founder|teacher|nurse|experience|years?|remote)s?\b",
    re.IGNORECASE,
)

STATES = "|".join(
    sorted(
        _words(
            """
            AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV
            NH NJ NM NY NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY AB BC MB NB NS ON QC
            SK NSW VIC QLD
            """
        )
    )
)
REGIONS = "|".join(
    name.replace("_", " ")
    for name in sorted(
        _words(
            """
            Algeria Argentina Armenia Australia Austria Bangladesh Belarus Belgium Bolivia Brasil
            Brazil Bulgaria Cameroon Canada Chile China Colombia Costa_Rica Croatia Cyprus Czechia
            Czech_Republic Denmark Deutschland Ecuador Egypt England España Estonia Ethiopia Finland
            France Georgia Germany Ghana Greece Hong_Kong Hungary Iceland India Indonesia Iran Iraq
            Ireland Israel Italia Italy Jamaica Japan Jordan Kazakhstan Kenya Korea Latvia Lebanon
            Lithuania Luxembourg Malaysia Malta Mexico México Morocco Nepal Netherlands New_Zealand
            Nigeria Norway Pakistan Peru Philippines Poland Polska Portugal Qatar Romania Russia
            Rwanda Saudi_Arabia Scotland Senegal Serbia Singapore Slovakia Slovenia South_Africa
            South_Korea Spain Sri_Lanka Sweden Switzerland Taiwan Tanzania Thailand Tunisia Turkey
            Türkiye UAE Uganda UK Ukraine United_Arab_Emirates United_Kingdom United_States Uruguay
            US USA Venezuela Vietnam Wales Zambia Zimbabwe Arizona California Colorado Florida
            Illinois Massachusetts Michigan New_Jersey New_York Ohio Ontario Oregon Pennsylvania
            Texas Virginia Washington
            """
        )
    )
)
