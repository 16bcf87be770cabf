import pytest

from shortlist.hiring.roles.protected import protected_characteristic


@pytest.mark.parametrize(
    ("text", "characteristic"),
    [
        ("How old are you?", "age"),
        ("What is your date of birth?", "age"),
        ("Are you under 35?", "age"),
        ("A young, energetic digital native", "age"),
        ("Recent graduate under 30", "age"),
        ("Graduated after 2018", "age"),
        ("We prefer women", "sex"),
        ("English as first language", "nationality or origin"),
        ("Are you a veteran?", "veteran status"),
        ("What is your GENDER?", "sex"),
        ("Are you a man?", "sex"),
        ("Are you pregnant or planning to start a family?", "pregnancy"),
        ("Are you single?", "marital status"),
        ("marital_status", "marital status"),
        ("Do you have young children?", "family status"),
        ("What is your race?", "race or ethnicity"),
        ("Do you attend church?", "religion or belief"),
        ("Are you a US citizen?", "nationality or origin"),
        ("Native English speaker", "nationality or origin"),
        ("Do you have a disability?", "disability or health"),
        ("Are you gay?", "sexual orientation"),
        ("Are you a member of a trade union?", "union membership"),
    ],
)
def test_a_question_about_a_protected_characteristic_is_named(text, characteristic):
    assert protected_characteristic(text) == characteristic


@pytest.mark.parametrize(
    "text",
    [
        "Do you have the right to work in the UK?",
        "Are you a citizen or otherwise authorised to work here?",
        "Do you have at least 3 years of experience?",
        "Are you at least 18 years old?",
        "Has written React Native language bindings",
        "Treats functions as first-class citizens",
        "Mentors young engineers",
        "Knows parental leave law",
        "Finds race conditions and data races",
        "Can manage a team, a package and page storage in any language",
        "Has built single sign-on and a single-page app",
        "Is the design single tenant?",
        "Has built cloud-native services and React Native apps in Essex",
        "Has taught in schools, working with young children",
        "Designs for users with disabilities",
        "Has worked at a young company on health checks and white-box tests",
        "Are you within 30 miles, and is over 40 hours a week possible?",
        "Is fluent in English and works in good faith",
    ],
)
def test_an_ordinary_requirement_raises_no_warning(text):
    assert protected_characteristic(text) is None
