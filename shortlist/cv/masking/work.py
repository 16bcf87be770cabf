"""The words by which a CV speaks of work: headings, labels, job titles and dates.

They cover English, German, French, Spanish, Dutch, Italian and Polish. Among personal details only
what these recognise is kept, so a word that is missing here leaks nothing.
"""

import re

from shortlist.cv.masking.vocabulary import INSTITUTION, OCCUPATION, TRADE_NAMES, YEAR, any_accents


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{any_accents(words)})\b", re.IGNORECASE)


SECTION_WORD = _any_of(
    r"experiences?|employment|education\w*|skills?|profiles?|summary|projects?|work|career"
    r"|objectives?|about|qualifications?|certific\w+|training|courses|achievements|awards|honou?rs"
    r"|publications|references|referees|interests|hobb(?:y|ies|ys)|volunteer\w*|activities"
    r"|competenc\w+|expertise|strengths|highlights|history|background|statement|languages?|tools"
    r"|technolog\w+|stack|memberships|academic|internships?|declaration|overview"
    r"|\w*erfahrung(?:en)?|werdegang|\w*bildung|studium|\w*kenntnisse|\w*fähigkeiten|\w*kompetenzen"
    r"|qualifikationen|\w*profil|projekte|praktika|\w*sprachen|interessen|zertifikate|referenzen"
    r"|\w*tätigkeit(?:en)?|\w*praxis|stationen|ehrenamt|über mich|\w*ziel|stärken|schwerpunkte"
    r"|expériences?|formations?|compétences|parcours|diplômes|études|langues|projets|intérêts?"
    r"|loisirs|objectif|stages|à propos|atouts|références|informatique"
    r"|experiencia|formación|educación|estudios|habilidades|conocimientos|idiomas|perfil|proyectos"
    r"|objetivo|aptitudes|cursos|intereses|sobre mí|resumen|trayectoria|referencias"
    r"|\w*ervaring|opleiding(?:en)?|vaardigheden|\w*profiel|talen\w*|cursussen|projecten|over mij"
    r"|loopbaan|competenties|referenties|nevenactiviteiten"
    r"|esperienz[ae]|istruzione|formazione|competenze|lingue|profilo|progetti|capacità|interessi"
    r"|chi sono|conoscenze|obiettivo|certificazioni"
    r"|doświadczenie|wykształcenie|edukacja|umiejętności|języki|języków|projekty|kursy|szkolenia"
    r"|zainteresowania|o mnie|podsumowanie|certyfikaty|zatrudnieni[ae]"
)
# These stand among personal details, and a role may fairly ask about them.
WORK_LABEL = _any_of(
    r"driv(?:ing|er['’]?s?) licen[cs]es?|licen[cs]es?|languages? known"
    r"|right to work|work (?:permit|authori\w+)"
    r"|visa(?: status)?|availab\w+|notice(?: period)?|(?:security )?clearance"
    r"|registration|relocat\w+|salary|rate"
    r"|position|role|(?:job )?title|occupation|profession|headline|special\w+|degree|focus"
    r"|open to|domains?|platforms?|methods|key \w+|current(?:ly)?|previously|tech"
    r"|duties|responsibilities|employer|company|clients?|(?:front|back)[ -]?end|databases?|cloud"
    r"|frameworks?|software|programming|industr(?:y|ies)|sectors?|seeking|looking for"
    r"|führerschein\w*|fahrerlaubnis|arbeitserlaubnis|verfügbar\w*|kündigungsfrist"
    r"|beruf|\w*abschluss"
    r"|aufgaben|gehalts\w+|permis(?: de conduire)?|disponib\w+|poste|métier|mobilité|missions"
    r"|(?:carn[eé]t?|permiso) de (?:conducir|trabajo)|puesto|profesión|cargo|funciones"
    r"|rijbewijs|beschikbaar\w*|functie|beroep|patente(?: di guida)?|professione|posizione|ruolo"
    r"|qualifica|mansioni|prawo jazdy|stanowisko|zawód|dostępność|uprawnienia|obowiązki"
)
# Titles that are also common surnames, such as Baker, Cook, Koch and Kowal, are left out.
JOB_TITLE = _any_of(
    r"(?:engineer|developer|manager|designer|analyst|consultant|director|lead|leader|scientist"
    r"|intern|architect|founder|teacher|nurse|operative|assistant|officer|executive|clerk|driver"
    r"|associate|advis[eo]r|agent|representative|accountant|bookkeeper|worker|chef|cleaner|carer"
    r"|cashier|barista|bartender|waiter|waitress|secretary|supervisor|programmer|tester|writer"
    r"|editor|lecturer|professor|tutor|trainer|coach|mechanic|plumber|welder|fitter|labou?rer"
    r"|lawyer|solicitor|attorney|paralegal|buyer|planner|recruiter|researcher|student|graduate"
    r"|trainee|apprentice|freelancer?|professional|expert|owner|partner|president|controller"
    r"|auditor|surveyor|producer|photographer|artist|dentist|midwife|nanny|guard|attendant|handler"
    r"|technician|electrician|physician|librarian|practitioner|paramedic|courier|installer"
    r"|(?:administr|coordin|oper|transl|illustr|anim|educ|estim)ator|\w{3,}ologist|\w*therapist"
    r"|(?:special|reception|pharmac|journal|econom|strateg|machin|styl|chem)ist)s?"
    r"|senior|principal|head of|c[etfo]o|devops|full[ -]?stack|(?:front|back)[ -]?end|software"
    r"|marketing|sales|engineering|management|development|administration|logistics|finance|support"
    r"|customer|warehouse|business|accounting|analytics|operations|resources|design|data|security"
    r"|\w*(?:entwickler|ingenieur|leiter|berater|techniker|mechaniker|arbeiter|assistent|lehrer"
    r"|pfleger|verkäufer|informatiker|buchhalter|elektriker|erzieher|referent|manager|designer"
    r"|geschäftsführer|kraftfahrer|architekt|spezialist)(?:in)?|\w{3,}kauf(?:mann|frau)|kauffrau"
    r"|\w*(?:fachkraft|angestellter?|schwester|fachwirt(?:in)?)"
    r"|développeu(?:r|se)|ingénieure?|responsable|chargée?|assistante|technicien(?:ne)?|comptable"
    r"|vendeu(?:r|se)|infirmi(?:er|ère)|direct(?:eur|rice)|commerciale?|gestionnaire|étudiante?"
    r"|conseill(?:er|ère)|secrétaire|serveu(?:r|se)|chauffeur|cuisini(?:er|ère)|enseignante?"
    r"|(?:desarrollad|programad|diseñad|profes|vended|conduct|consult)ora?|directora|gerente"
    r"|(?:ingenier|técnic|administrativ|enfermer|camarer|cociner|abogad|operari)[oa]|auxiliar"
    r"|analista|contable|dependient[ae]|jef[ea] de|estudiante"
    r"|\w*(?:ontwikkelaar|medewerk(?:st)?er|adviseur|verpleegkundige|monteur|beheerder|leider)"
    r"|docent|verkoper|boekhouder|(?:sviluppa|programma|opera)t(?:ore|rice)|ingegnere|consulente"
    r"|(?:impiegat|addett|operai|commess)[oa]|responsabile|infermier[ae]|camerier[ae]|insegnante"
    r"|(?:programist|specjalist)k?a|inżynier|kierowni(?:k|czka)|księgow[ay]|asystent(?:ka)?"
    r"|sprzedawca|magazynier|kierowca|nauczyciel(?:ka)?|pielęgniarka|analityk|pracownik|technik"
)
CV_TITLE = _any_of(
    r"curr[ií]cul(?:um|o)(?: vit(?:ae|æ))?|c\.?v|r[eé]sum[eé]|(?:tabellarischer )?lebenslauf"
    r"|bewerbung|hoja de vida|życiorys|europass|bio-?data"
)
_UNTIL_NOW = any_accents(
    r"present|now|today|date|current|heute|jetzt|aktuell|aujourd|présent|actual|hoy|heden|nu\b"
    r"|oggi|attual|obecnie|nadal"
)
PERIOD = re.compile(
    rf"\b{YEAR} ?(?:[-–—]+|to|bis|à|au?|tot|al|do) ?(?:\S+ )?(?:[\d./]*{YEAR}\b|{_UNTIL_NOW})"
    rf"|^\W*(?:since|seit|depuis|desde|sinds|dal|od) (?:\S+ )?[\d./]*{YEAR}\b",
    re.IGNORECASE,
)
_EXPERIENCE = _any_of(
    r"experienced?|\w*erfahr\w+|expérience|expérimentée?|experiencia|\w*ervar\w+|esperienza"
    r"|doświadcz\w+|[bm]\.?(?:sc|eng)|ph\.?d|mba|bachelor of|master|diplom\w*|certified|to work"
    r"|sql|aws|azure|linux|docker|kubernetes|javascript|typescript|excel|html|php"
)
_DEED = re.compile(
    r"(?:^\W*|: )(?:built|builds|led|ran|wrote|won|taught|made|grew|sold|[a-z]{3,}ed) \w", re.I
)
_TOOL = re.compile(r"\b[a-z]+\.js\b|\bc(?:\+\+|#)|\.net\b", re.IGNORECASE)


def speaks_of_work(text: str) -> bool:
    signs = (JOB_TITLE, OCCUPATION, INSTITUTION, _EXPERIENCE, _DEED, _TOOL)
    has_a_tool = not TRADE_NAMES.isdisjoint(re.findall(r"[^\s,/()]+", text.lower()))
    return has_a_tool or any(sign.search(text) for sign in signs)
