"""Whose CV it is. Each case gives its first lines, parted by slashes."""

import pytest

from shortlist.cv.contact import contact_in
from shortlist.engine.inbox.incoming import Party
from shortlist.hiring.intake.arrivals import whose


def contact(top):
    return contact_in([*top.split(" / "), "Experience", "Developer, Tarnwick, 2021 to 2026"])


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("Warehouse Operative / Ines Marlow / x91@example.net", "Ines Marlow"),
        ("Kaufmännische Angestellte / Ines Marlow / x91@example.net", "Ines Marlow"),
        ("Yard Marshal / Ines Marlow / im91@example.net", "Ines Marlow"),
        ("Yard Marshal / Ines Marlow / marlow@example.net", "Ines Marlow"),
        ("Yard Marshal / Name: Ines Marlow / x91@example.net", "Ines Marlow"),
        ("Yard Marshal / Ines Marlow / x91@example.net", None),
        ("Ines Marlow / Yard Marshal", None),
        ("Sales Assistant / Ines Marlow / sales@example.net", "Ines Marlow"),
        ("Personal Statement / Key Strengths / x91@example.net", None),
        ("Key Strengths / Time Management / Problem Solving / x91@example.net", None),
        ("Skills / Problem Solving / x91@example.net", None),
        ("ines marlow / Milton Keynes / ines.marlow@example.net", "Ines Marlow"),
        ("Contact Details / x91@example.net", None),
        ("Persönliche Daten / Ines Marlow / x91@example.net", "Ines Marlow"),
        ("Datos Personales / Hoja De Vida / x91@example.net", None),
        ("Office Administrator / x91@example.net", None),
        ("INES / MARLOW / Office Administrator / x91@example.net", "Ines Marlow"),
        ("INES / MARLOW / Yard Marshal / im.post@example.net", "Ines Marlow"),
        ("INES / MARLOW / Yard Marshal / x91@example.net", None),
        ("Ines Maria / Marlow Vega / ines.marlow@example.net", "Ines Maria Marlow Vega"),
        ("Ines Marlow / Stonemason / x91@example.net", "Ines Marlow"),
        ("Ines Nurse / Office Administrator / ines@example.net", "Ines Nurse"),
    ],
)
def test_a_title_or_a_heading_is_never_the_name(top, name):
    assert contact(top)[0] == name


@pytest.mark.parametrize(
    ("side_bar", "address"),
    [
        ("ines. / marlow88@example.net", "ines.marlow88@example.net"),
        ("Email: ines_ / marlow@example.net", "ines_marlow@example.net"),
        ("ines / .marlow@example.net", "ines.marlow@example.net"),
        ("ines.marlow / @example.net", "ines.marlow@example.net"),
        ("ines.marlow@ / example.net", "ines.marlow@example.net"),
        ("ines@exam / ple.net", "ines@example.net"),
        ("ines@example. / net", "ines@example.net"),
        ("ines@example.co / m", "ines@example.com"),
        ("ines@example.co / .uk", "ines@example.co.uk"),
        ("ines@example.co. / uk", "ines@example.co.uk"),
        ("ines@mail.exam / ple.net", None),
        ("ines.mar / low@example.net", None),
        ("Ines.Mar / low@example.net", None),
        ("ines. marlow@example.net", None),
        ("Leeds. marlow@example.net", "marlow@example.net"),
        ("ines / marlow@example.net", None),
        ("sunny. / side88@example.net", None),
        ("inesmarlow / ines.marlow@example.net", "ines.marlow@example.net"),
        ("inesmarlow.dev / x91@example.net / inesmarlow.dev", "x91@example.net"),
        ("email / x91@example.net / git", "x91@example.net"),
        ("Leeds. / x91@example.net", "x91@example.net"),
        ("07700 900123 / x91@example.net / 2019", "x91@example.net"),
    ],
)
def test_a_wrapped_address_is_whole_or_left_empty(side_bar, address):
    assert contact(f"Ines Marlow / Engineer / Contact / {side_bar}") == ("Ines Marlow", address)


@pytest.mark.parametrize(
    ("writer", "found"),
    [
        (Party("Ben Ito", "ben@agency.example"), (None, "x91@example.net")),
        (Party("Ines Marlow", "home@example.org"), ("Ines Marlow", "home@example.org")),
    ],
)
def test_a_name_in_doubt_is_the_senders_only_if_the_cv_has_it(writer, found):
    assert whose(["Yard Marshal", "Ines Marlow", "x91@example.net"], writer) == found
