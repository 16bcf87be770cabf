"""Whole CVs. What is in {braces} must not reach the model, and what is in <angles> must."""

import re

import pytest

from shortlist.cv.formats import parse
from shortlist.cv.masking import mask, mask_text

JOB = "<2019 - 2024 Tarnwick Handel>\n<Python, Django, PostgreSQL>"
CVS = {
    "under a heading": f"""Ada Quill
        Lebenslauf
        Persönliche Daten
        Anschrift: {{Oranienstraße 25}}, {{10999 Berlin}}
        Geburtsdatum: {{03.03.1985}}
        {{Kinder}}: {{2 (4 und 7 Jahre)}}
        Konfession: {{muslimisch}}
        {{Schwerbehinderung}}: {{GdB 50}}
        {{Sternzeichen}}: {{Fische}}
        <Führerschein: Klasse B>
        <Berufserfahrung>
        {JOB}""",
    "with no labels": f"""Ada Quill
        <Bäckerin>
        geboren am {{3. März 1965}} in {{Köln}}
        {{verheiratet}}, {{zwei Kinder}}
        {{neuapostolisch}}
        ada@example.org
        <Berufserfahrung>
        {JOB}""",
    "with signs for labels": f"""Ada Quill
        geb. {{03.03.1971}} in {{Leipzig}}, {{ledig}}
        * {{04.04.1972}}
        ada@example.org
        <Berufserfahrung>
        {JOB}""",
    "with unknown labels and no heading": f"""Ada Quill
        <Stonemason>
        {{Community}}: {{Ahmadi}}
        ada@example.org
        {{Caring for}}: {{my mother}}
        <Stack: Go, Terraform>
        <Repairs listed buildings, and has run a yard of twelve people since leaving college.>
        <Experience>
        {JOB}""",
    "at the end under a heading": f"""Ada Quill
        <Experience>
        {JOB}
        PERSONAL DETAILS
        Father's Name    : {{Ravi Menon}}
        Date of Birth    : {{12-Mar-1990}}
        {{Mother Tongue}}    : {{Malayalam}}
        <Languages Known : English, Hindi>
        {{Gotra}}    : {{Kashyap}}
        {{Physically challenged}} : {{Yes}}
        <DECLARATION>""",
    "at the end with no heading": """Ada Quill
        <Skills>
        <Kitchen: grill, pastry>
        <Education>
        <2015 - 2018 Leeds>
        <Catering, level 3>
        {Tribe}: {Igbo}
        {State of origin}: {Anambra}
        Date of birth: {1 May 1990}
        {Next of kin}: {Chidi}""",
    "in a table": f"""Ada Quill
        Datos personales
        Fecha de nacimiento\t{{3 de marzo de 1985}}
        Estado civil\t{{Casada}}
        {{Hijos}}\t{{Tres}}
        {{Parroquia}}\t{{San Ginés}}
        <Carnet de conducir>\t<B1>
        {{Alergias}}\t{{Penicilina}}
        <Experiencia laboral>
        {JOB}""",
    "with each label above its value": f"""Ada Quill
        <Lijnkok>
        GEBOORTEDATUM
        {{3 maart 1985}}
        {{KERK}}
        {{Gereformeerd}}
        BURGERLIJKE STAAT
        {{Gehuwd}}
        {{KINDEREN}}
        {{Drie}}
        {{PARTIJ}}
        {{Groen}}
        <WERKERVARING>
        {JOB}""",
    "with a column of labels and then one of values": f"""Dane osobowe
        Imię i nazwisko
        Data urodzenia
        Stan cywilny
        {{Dzieci}}
        {{Parafia}}
        Ada Quill
        {{03.03.1985}}
        {{zamężna}}
        {{dwoje}}
        {{Mariacka}}
        <Doświadczenie zawodowe>
        {JOB}""",
    "on one line": f"""Ada Quill | <Fleuriste> | {{38 ans}} | {{mariée}}, {{2 enfants}} | {{RQTH}}
        <Permis B>
        <Expérience professionnelle>
        {JOB}""",
    "on one line with labels": f"""Ada Quill
        DOB: {{1/2/1990}}; {{Sect}}: {{Ismaili}}; {{Kids}}: {{three}}; <Notice period: 1 month>
        <Experience>
        {JOB}""",
    "on one line with commas": f"""Ada Quill
        <Esperienze>
        {JOB}
        Nata a {{Torino}} il {{3 marzo 1985}}, {{coniugata}}, {{due figli}}, {{valdese}}""",
    "in a Markdown table": f"""# Ada Quill
        ## Personal information
        | Born | {{3 March 1985}} |
        |---|---|
        | {{Congregation}} | {{Quaker}} |
        | {{Children}} | {{two}} |
        ## <Experience>
        {JOB}""",
    "in a Markdown list": f"""# Ada Quill
        - **Email:** ada@example.org
        - **{{Belief}}:** {{Humanist}}
        - **{{Disability}}:** {{dyslexia}}
        ## <Experience>
        {JOB}""",
    "with dashes": f"""Ada Quill
        Personal data
        Nationality - {{Kenyan}}
        {{Clan}} - {{Anjiru}}
        <Driving licence - Class C>
        {{Health}} - {{Epilepsy, which has been under control with tablets for many years}}
        <Employment>
        {JOB}""",
    "with values alone": f"""Persönliches
        Ada Quill
        <Zimmerin>
        {{3. März 1985}}, {{Izmir}}
        {{Alevitin}}
        {{Zwillinge}}
        <Beruflicher Werdegang>
        {JOB}""",
    "in a side bar after the profile": """<Profile>
        <Keeps the books of nine small firms, and closes each month in three days.>
        Contact
        Ada Quill
        ada@example.org
        {Married}
        {Sikh}
        {Star sign}: {Leo}
        <Skills>
        <Sage>
        <Payroll>""",
    "under other things": f"""Ada Quill
        <Berufserfahrung>
        {JOB}
        2017 - 2019 {{Elternzeit}}
        Sonstiges
        <Führerschein Klasse CE>
        {{katholisch}}, {{3 Kinder}}""",
    "in a summary": f"""Ada Quill
        <Summary>
        I am a {{married mother of two}} <who has run a warehouse of forty people for six years.>
        I was born on {{3 March 1985}} in {{Leeds}}, <and have worked in freight ever since.>
        Ich bin {{verheiratet}} und habe {{zwei Kinder}}, <und leite seit Jahren ein großes Lager.>
        {{Urodzona 3 marca 1985 r. w Krakowie}}, <od dziesięciu lat prowadzi duży magazyn w firmie.>
        <Experience>
        {JOB}""",
    "above a section with an unknown heading": """Ada Quill
        Date of birth: {1 May 1990}
        Marital status: {Single}
        <What I bring>
        <Kitchen: grill, pastry>
        <Bar: cocktails>
        <Stock taking>
        <Education>""",
    "above a job with no heading": """Ada Quill
        Personal details
        Date of birth: {1 May 1990}
        {Parish}: {St Anne}
        <Tarnwick Freight>
        <Yard marshal>
        <2019 - 2024>""",
    "above the headline": f"""Ada Quill
        {{Née le 3 mars 1985}} à {{Saint-Denis}}
        {{Célibataire}}, {{sans enfant}}
        <Cuisinière>
        <Expériences>
        {JOB}""",
    "with an unknown value last": f"""Ada Quill
        {{03-03-1985}}, {{Rotterdam}}
        {{Samenwonend}}, {{2 kinderen (5 en 7)}}
        {{Remonstrants}}
        <Werkervaring>
        {JOB}""",
    "with wide colons": f"""Ada Quill
        性别：{{女}} 年龄：{{29}}岁 民族：{{回族}} {{籍贯}}：{{宁夏银川}}
        <Experience>
        {JOB}""",
    "in short sentences": f"""Ada Quill
        Born {{3 March 1985}}, {{Lagos}}, {{Nigeria}}. {{Christian}}. {{Married with 3 kids}}.
        <Employment>
        {JOB}""",
    "about relatives and health": f"""Ada Quill
        Personal details
        Date of birth: {{1 May 1990}}
        I live with {{multiple sclerosis}}, which does not affect my daily life at all.
        {{Father's occupation}}: {{Engineer}}
        <Hobbies: chess>
        {{Political party}}: {{Labour}}
        <Work experience>
        {JOB}""",
    "around a summary": f"""Personal information
        Ada Quill
        {{Ethnic group}}: {{Roma}}
        <Runs night shifts in a busy depot, and keeps its forty vans on the road.>
        {{Blood type}}: {{AB}}
        {{Lives with}}: {{her sister}}
        <Work history>
        {JOB}""",
}


@pytest.mark.parametrize("layout", CVS)
def test_personal_details_are_masked_and_work_is_kept(layout):
    text = "\n".join(line.strip() for line in CVS[layout].splitlines())
    lines = parse(re.sub("[{}<>]", "", text).encode()).lines

    masked = mask(lines, name="Ada Quill", email="ada@example.org")

    sent = "\n".join(masked)
    assert len(masked) == len(lines)
    assert [detail for detail in re.findall("{(.*?)}", text) if detail in sent] == []
    assert [work for work in re.findall("<(.*?)>", text) if work not in sent] == []


@pytest.mark.parametrize(
    "line",
    [
        "Born on the 3rd of March 1985",
        "Married with two children",
        "Father of three",
        "Jahrgang 1985, geschieden",
        "Mutter von zwei Kindern",
        "Né le 1er mars 1985 à Lyon",
        "Marié, père de deux enfants",
        "Nacida el 3 de marzo de 1985 en Sevilla",
        "Casado y con dos hijos",
        "Geboren op 3 maart 1985 te Utrecht",
        "Getrouwd, twee kinderen",
        "Nato il 03/03/1985 a Roma",
        "Sposato con due figli",
        "ur. 03.03.1985 r. w Łodzi",
        "Żonaty, dwoje dzieci",
        "ZONATY, DWOJE DZIECI",
        "Schwerbehindert (GdB 50)",
    ],
)
def test_the_usual_forms_are_masked_wherever_they_stand(line):
    lines = ["Ada Quill", "Skills", "Welding", line, "Education", "Leeds"]

    masked = mask(lines, name="Ada Quill", email="")

    assert masked[:3] + masked[4:] == ["[name]", "Skills", "Welding", "Education", "Leeds"]
    assert re.fullmatch(r"(?:(?:Born|Geboren) )?\W*\[masked\]\W*", masked[3])


@pytest.mark.parametrize(
    "line",
    [
        "Nanny to a family in Leeds, 2 children, live-in",
        "Cared for two children aged 3 and 5",
        "Betreuung von zwei Kindern",
        "Garde de 3 enfants",
        "Supported widowed pensioners and divorced fathers",
        "Married the sales data with the stock system",
        "Built single sign-on for a Catholic school",
        "Maternity leave cover for the head of finance",
        "NATO 2019, Brussels",
        "The product was born in Leeds, and now has a million users",
        "Rebuilt a 20-year-old billing system",
        "History, Islam, Ethics",
        "Health: wrote the safety plan",
        "Disability",
        "Evangelist",
        "12 March 2020",
        "Outcome: a third fewer returns",
    ],
)
def test_work_that_uses_the_same_words_is_left_whole(line):
    lines = ["Experience", "Tarnwick", line, "Stock taking", "Education", "Leeds"]

    assert mask(["Ada Quill", *lines], name="Ada Quill", email="")[1:] == lines


def test_a_question_has_no_block_of_details():
    masked = mask_text(["a@example.org | note: call back"], name="", email="")

    assert masked == ["[email] | note: call back"]
