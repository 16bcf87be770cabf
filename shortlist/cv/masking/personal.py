"""The usual ways to give a birth, an age, a family, a religion or a disability without a label.

They cover English, German, French, Spanish, Dutch, Italian and Polish.
"""

import re

from shortlist.cv.masking.labels import DATE
from shortlist.cv.masking.marks import PERSONAL
from shortlist.cv.masking.vocabulary import any_accents

_BORN = (
    r"born|geboren|geb\.|jahrgang|née?|né\(e\)|nacid[oa]|nacido/a|nací|nat[oa]|nato/a"
    r"|urodzon[ya]|urodził[ae]m się|ur\."
)
_ON = r"(?:on the|on|in|am|im|le|en|el|op|il|nel|dnia|w) "
_TOWN = r"(?:in|at|à|au|en|te|a|ad|we?) (?-i:[A-ZÀ-ÞĀ-Ž])[\w'’-]+(?: (?-i:[A-ZÀ-ÞĀ-Ž])[\w'’-]+)?"
_WHEN = rf"(?:{_ON})?(?:1er )?{DATE}(?: ?r\b\.?| roku)?"
_COUNT = (
    r"(?:\d|an?|one|two|three|four|five|six|no|ein(?:e[mnrs]?)?|zwei(?:er)?|drei(?:er)?|vier|fünf"
    r"|keine|une?|deux|trois|quatre|cinq|sans|pas|un[ao]|dos|tres|cuatro|cinco|sin|een|één|twee"
    r"|drie|vijf|geen|due|tre|quattro|cinque|senza|jedno|dw(?:oje|ójka|ójki|ojga|óch|ie)"
    r"|tr(?:oje|ójka|ójki|ojga)|czworo|bez|brak)"
)
_CHILDREN = (
    rf"{_COUNT} (?:\w+ )?(?:child(?:ren)?|kids?|sons?|daughters?|boys?|girls?|depend[ae]nts?"
    r"|kind(?:ern?|es|eren)?|sohn|söhnen?|tochter|töchtern?|(?:d['’])?enfants?|fils|filles?"
    r"|hij[oa]s?|niñ[oa]s?|zoons?|zonen|dochters?|figli[oae]?|bambin[oaie]|dzie(?:ci|cko)"
    r"|syn(?:ów)?|córk[ai])"
)
_PARENT = (
    r"(?:mother|father|mum|mom|dad|parent|mutter|vater|mère|père|maman|papa|madre|padre|mamá"
    r"|moeder|vader|mamma|matka|ojciec|mama|tata)"
)
# These mean nothing else, wherever they stand.
_MARRIED = (
    r"unmarried|divorced(?! from)|widowed|(?:un)?verheiratet|ledig|geschieden|verwitwet|verpartnert"
    r"|alleinerziehend|célibataire|pacsée?|divorcée?|(?:marié|pacsé)\(e\)|solter[oa]|divorciad[oa]"
    r"|(?:on)?gehuwd|(?:on)?getrouwd|samenwonend|(?:coniugat|sposat|divorziat)[oa]|celibe|nubile"
    r"|żonaty|zamężna|mężatka|rozwiedzion[ya]"
)
# These are also ordinary words, as in "married design with research" and "single sign-on".
_PERHAPS_MARRIED = r"(?:happily )?married|mariée?|casad[oa]"
_I_AM = r"(?:i am|i['’]m|ich bin|je suis|soy|estoy|ik ben|sono|jestem)"
_I_HAVE = r"(?:i have|ich habe|j['’]ai|tengo|ik heb|ho|mam)"
_AND = r"(?:,| and| with| und| mit| et| avec| y| con| en| met| e| i| z)"
_YEARS = r"(?:years?|yrs|jahre|ans|años|jaar|anni|lata?)"
_AGE = r"(?:1[6-9]|[2-7]\d)"
_CLAUSE_END = r"(?=\s*(?:$|[,.;|•·(])| (?:and|und|et|y|en|e|i) )"
_GOES_ON = (
    r"(?:and|with|since|und|mit|seit|et|avec|sans|depuis|y|con|sin|desde|en|met|sinds|e|senza|dal"
    r"|i|z|od|bez)\b"
)
_FAITH = (
    r"(?:roman |römisch[- ]|rooms[- ]|rzymsko-?)?(?:catholic|katholi\w+|catholique|católic[oa]"
    r"|cattolic[oa]|katoli\w+)|christian|christ(?:lich|elijk)|chrétien(?:ne)?|cristian[oa]"
    r"|protestant\w*|evangeli\w+(?:-\w+)?|anglican|methodist|baptist|lutheran|orthodox\w*"
    r"|prawosławn[ya]|m[uo]slim\w*|musulman\w*|muzułman\w+|islam\w*|jewish|jüdisch|jui(?:f|ve)"
    r"|judí[oa]|joods|ebre[oa]|hindu\w*|sikh|b(?:ou|u)dd?h?ist\w*|atheist\w*|athée|ate[oa]"
    r"|konfessionslos|ohne (?:konfession|bekenntnis)|röm\.?[- ]*kath\.?|ev\.(?:[- ]*luth\.)?"
)
_DISABLED = (
    r"registered (?:as )?(?:disabled|blind)|schwerbehindert|gdb(?: von|:)? \d{2,3}"
    r"|grad der behinderung(?: von|:)? \d+|rqth|reconnue? travailleu(?:r|se) handicapée?"
    r"|(?:certificado de )?(?:discapacidad|minusvalía)(?: reconocida)?(?: del?)? \d\d ?%"
    r"|invalidità(?: civile)?(?: del| al)? \d\d ?%"
    r"|(?:appartenente|iscritt[oa]) alle categorie protette(?: \(.{1,20}\))?"
    r"|schwerbehindertenausweis|reconnaissance de la qualité de travailleu(?:r|se) handicapée?"
    r"|i (?:live with|suffer from|was diagnosed with|have a disability)(?: [\w-]+){0,3}"
    r"|i(?: am|['’]m) (?:disabled|deaf|blind|dyslexic|autistic|pregnant|a wheelchair user)"
    r"|orzeczenie o (?:\w+ )?(?:stopniu )?niepełnosprawności"
)
_LEAVE = (
    r"(?:maternity|paternity|parental) leave|elternzeit|mutterschutz|erziehungsurlaub"
    r"|congé (?:parental|(?:de )?[mp]aternité)|(?:baja|excedencia) por [mp]aternidad"
    r"|(?:ouderschaps|zwangerschaps)verlof|congedo (?:parentale|di [mp]aternità)"
    r"|urlop (?:macierzyński|rodzicielski|wychowawczy)"
)


def _compiled(*forms: str) -> re.Pattern[str]:
    either = any_accents("|".join(forms).replace("À-ÞĀ-Ž", r"\u00c0-\u00de\u0100-\u017d"))
    return re.compile(rf"(?<![\w-])(?:{either})(?!\w)", re.IGNORECASE)


_IN_ANY_SENTENCE = _compiled(
    # NATO is an employer, and an idea can be born in 2019 too.
    rf"(?!(?-i:NATO))(?<!was )(?<!were )(?:{_BORN}):? (?:{_TOWN}(?: \(\w+\))?,? )?{_WHEN}"
    rf"(?:,? {_TOWN})?",
    rf"(?:^|i was |{_I_AM} )(?!(?-i:NATO))(?:{_BORN})(?: and raised)? {_TOWN}(?:,? {_WHEN})?",
    rf"i was born {_WHEN}(?: {_TOWN})?",
    rf"(?:{_MARRIED}|{_PERHAPS_MARRIED}|single){_AND}(?: have| habe)? {_CHILDREN}",
    # Not where it describes others, as in "supported widowed pensioners".
    rf"(?:{_MARRIED})(?! (?!{_GOES_ON}|{_PARENT}\b)(?-i:[a-z]))",
    rf"(?:verheiratet|alleinerziehend|geschieden)er? {_PARENT}(?: (?:von )?{_CHILDREN})?",
    rf"(?:(?<=^)|(?<=[,.;] )|{_I_AM} )(?:{_PERHAPS_MARRIED})(?:{_CLAUSE_END}|(?= to | since ))",
    rf"(?:(?:{_PERHAPS_MARRIED}|single) )?{_PARENT} (?:(?:of|to|von|de|van|di) )?{_CHILDREN}",
    rf"(?:(?:{_PERHAPS_MARRIED}|single) )?{_PARENT} of (?:two|three|four|five|twins|[1-6])",
    rf"{_I_HAVE} {_CHILDREN}",
    rf"(?:my|meinen?|mes|mis|mijn|miei) {_CHILDREN}",
    r"my (?:wife|husband)|meiner? (?:ehe)?frau|meine?m? (?:ehe)?mann|mon mari|ma femme"
    r"|mi (?:espos[oa]|marido)|mijn (?:vrouw|man)|mia moglie|mio marito",
    rf"(?:{_I_AM}|{_I_HAVE}) {_AGE} {_YEARS}(?: old| alt| oud|{_CLAUSE_END})",
    rf"(?:^|(?<=i am )|(?<=i['’]m ))(?:an? )?{_AGE}[- ]years?[- ]old",
    rf"{_AGE} (?:years of age|jahre alt|años de edad|jaar oud|anni di età)",
    rf"(?:{_I_AM}(?: an?)?|practi[sc]ing|devout|(?:gläubig|praktizierend)er?) "
    rf"(?:{_FAITH})(?! (?-i:[A-Z]))",
    _DISABLED,
    # Only an entry of its own: someone who covered another's leave was at work.
    rf"(?:^|(?<=\d{{4}} )|(?<=\d{{4}}[:,] )|(?<=[|–-] ))(?:{_LEAVE})(?=\s*(?:$|[(,:|–\d]))",
)
# As a whole item these are personal only near other details. A nanny also lists "2 children".
_AS_AN_ITEM = _compiled(
    rf"(?:(?:with|mit|avec|con|met) )?{_CHILDREN}(?: ?\(.*| (?:aged?|im alter|de|van|di) .*)?",
    rf"(?:{_FAITH})(?: \(.*)?",
    rf"{_AGE} {_YEARS}(?: old)?",
    rf"(?:[*∗°] ?(?:{DATE})|(?:classe|rocznik|jg\.) \d{{4}})(?:,? {_TOWN})?",
    rf"(?=\D*\d+\D+\d){DATE}(?:,? {_TOWN}| \(.*)?",
    rf"{_PERHAPS_MARRIED}|single|separated|engaged|widow(?:er)?|civil partnership|getrennt lebend"
    r"|veu(?:f|ve)|en couple|viud[oa]|gescheiden|alleenstaand|vedov[oa]|kawaler"
    r"|panna|wdow(?:a|iec)",
    r"childless|kinderlos|bezdzietn[ya]|pregnant|schwanger|enceinte|embarazada|zwanger|incinta",
    r"männlich|weiblich|homme|femme|hombre|mujer|vrouw|uomo|kobieta|mężczyzna",
    r"disabled|deaf|wheelchair user|gehörlos|travailleu(?:r|se) handicapée?"
    r"|categori[ae] protett[ae].*",
    r"\w+ (?:citizen|national|staatsbürger(?:in)?)",
)
# Next to another detail they are personal in a sentence too.
_ALSO_PERSONAL = rf"(?:{_FAITH}|{_CHILDREN}|{_PERHAPS_MARRIED}|single|{_AGE} {_YEARS}(?: old)?)"
_BESIDE_A_DETAIL = _compiled(
    rf"(?:{_ALSO_PERSONAL}(?:{_AND}|\.) ){{1,4}}{PERSONAL}",
    rf"{PERSONAL}(?:(?:{_AND}|\.) {_ALSO_PERSONAL}{_CLAUSE_END})+",
)
# With these even the label tells too much, so it is masked with its value.
_TELLING_LABEL = _compiled(
    r"(?:(?:number|no\.?|anzahl|nombre|número|aantal|numero|liczba) (?:of |der |d['’]|de |di )?)?"
    r"(?:children|kids|depend[ae]nts|kinder(?:en)?|enfants?(?: à charge)?|hijos|figli|dzieci)",
    r"family|familie|famille|familia|gezin|famiglia|rodzina|spouse|wife|husband|eltern|geschwister"
    r"|ehe(?:partner|frau|mann)|conjointe?|cónyuge|coniuge|geburtsname|nom de jeune fille",
    rf"(?:{_PARENT}|spouse|wife|husband)(?:['’]?s \w+)?|beruf de[rs] (?:mutter|vaters|eltern)",
    r"disabilit(?:y|ies)|(?:schwer)?behinderung|handicap|discapacidad|minusvalía|beperking"
    r"|disabilità|invalidità|niepełnosprawność",
    r"health|medical conditions?|gesundheit(?:szustand)?|santé|salud|gezondheid"
    r"|salute|stan zdrowia",
    r"faith|denomination|church|glaube|confession|geloof|race|tribe|blood (?:group|type)"
    r"|sexual orientation|military (?:service|status)|height|weight",
)


def mask_phrases(line: str) -> str:
    line = _IN_ANY_SENTENCE.sub(PERSONAL, line)
    return _BESIDE_A_DETAIL.sub(PERSONAL, line) if PERSONAL in line else line


def could_be_personal(item: str) -> bool:
    return _AS_AN_ITEM.fullmatch(item) is not None


def is_a_telling_label(label: str) -> bool:
    return _TELLING_LABEL.fullmatch(label) is not None
