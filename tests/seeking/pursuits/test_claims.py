"""A drafted sentence may hold only the numbers and names of the lines that it rests on."""

import pytest

from shortlist.seeking.documents.claims import unfounded


@pytest.mark.parametrize(
    ("line", "sentence", "strange"),
    [
        ("Led 20 staff", "I led 45 staff.", "45"),
        ("Led 20 staff", "I led forty-five staff.", "forty-five"),
        ("Grew it to 16,181 users", "I grew it to 94,772 users.", "94,772"),
        ("Grew it to 16,181 users", "I grew it to 181 users.", "181"),
        ("Served 20 clients", "I raised sales by 20%.", "20%"),
        ("Served 10 clients", "I have 10 years of experience.", "10 years"),
        ("Saved 2 days a month", "I saved $2M.", "$2m"),
        ("Saved £40k", "I saved $40k.", "$40k"),
        ("Served clients", "I served thousands of clients.", "thousands"),
        ("Wrote Java 17", "I wrote Java 21.", "21"),
        ("Wrote JavaScript", "I wrote Java.", "Java"),
        ("Wrote C++", "I wrote C#.", "C#"),
        ("Wrote C++", "I wrote C for years.", "C"),
        ("Built services", "Google hired me to build services.", "Google"),
        ("Built services", "At Acme I built services.", "Acme"),
        ("Built services", "Since joining Acme I have built services.", "Acme"),
        ("Built services", "I moved to Acme, and would build services.", "Acme"),
        ("Built services", "I would bring what I took to Acmebase.", "Acmebase"),
        ("Raised sales", "I raised sales tenfold.", "tenfold"),
        ("Raised sales", "I raised sales, doubling them.", "doubling"),
        ("Built services", "I built services, PINEAPPLE.", "PINEAPPLE"),
    ],
)
def test_a_number_or_a_name_that_the_lines_lack_is_caught(line, sentence, strange):
    assert f"“{strange}”" in unfounded(sentence, [line], employer="Acme")


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("Java 17, OAuth 2.0", "I have used Java 17 and OAuth 2.0."),
        ("Grew it to 16181 users", "My work grew it to 16,181 users."),
        ("Led 5 people", "I led five people."),
        ("Saved $2M", "I saved $2 million."),
        ("Cut waits by 30 per cent", "I cut waits by 30%."),
        ("Node.js and C++ at Müller, 2019–2021", "At Müller I wrote C++ and Node.js until 2021."),
        ("Ran S3 and Python 3.11.7", "I've run S3 and Python 3.11.7."),
        ("Built services in Python", "I would bring my Python to Acme."),
        ("Built services in Python", "I’d like to join Acme to build services."),
    ],
)
def test_the_users_own_numbers_and_names_pass_however_they_are_written(line, sentence):
    assert unfounded(sentence, [line], employer="Acme") is None


def test_a_sentence_needs_a_line_and_may_hold_no_mask():
    assert "no line" in unfounded("I am a hard worker.", [])
    assert "placeholder" in unfounded("I am [name].", ["Ada Okafor"])
