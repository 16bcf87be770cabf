"""A bad role file names the key and the fix."""

import pytest

from shortlist.engine.errors import Invalid
from shortlist.hiring.roles import role_file

EXAMPLE = role_file.example()


@pytest.mark.parametrize(
    ("old", "new", "key", "fix"),
    [
        ("review_at = 12", "review_at = 19", "rubric", "Set review_at to 18 or less"),
        ("invite_at = 18", "invite_at = 26", "rubric", "Set invite_at to 25 or less"),
        ("timezone =", "timzone =", "timzone", "Did you mean 'timezone'"),
        ('key = "web"', 'key = "python"', "rubric.criteria", "'python' is repeated"),
        ("at_least = 2", "", "rules[2]", "Give either equals"),
        ("Europe/London", "London", "timezone", "Europe/London"),
        ('title = "Developer"', "", "title", "missing"),
        ("[rubric]", '[timing]\nundo_window = "soon"\n[rubric]', "timing.undo_window", '"15m"'),
        (
            "[rubric]",
            '[timing]\nremind_after = "3d"\n[rubric]',
            "timing",
            "shorter than lapse_after",
        ),
        ("[rubric]", '[wording]\ninvite = "{nmae}"\n[rubric]', "wording.invite", "{name}"),
        ("[rubric]", "[timing]\nconfirm_within = 1\n[rubric]", "timing.confirm_within", "the top"),
        ("[rubric]", '[[criteria]]\nkey = "a"\n[rubric]', "criteria", "belongs in rubric"),
        ("at_least = 2", 'at_least = "some"', "rules[2].at_least", "one number"),
        ("[rubric]", "[rubric", "file", "line"),
    ],
)
def test_a_mistake_names_the_key_and_the_fix(old, new, key, fix):
    with pytest.raises(Invalid) as refusal:
        role_file.from_toml(EXAMPLE.replace(old, new).encode())

    assert fix in refusal.value.fields[key]


def test_a_file_saved_on_windows_is_the_same_role():
    saved = EXAMPLE.replace("\n", "\r\n").replace("Europe/London", "europe/london")

    assert role_file.from_toml(saved.encode("utf-8-sig")) == role_file.from_toml(EXAMPLE.encode())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("equals = true", 'equals = "true"'),
        ("equals = true", 'equals = "Yes"'),
        ("at_least = 2", 'at_least = "2 years"'),
    ],
)
def test_a_rules_value_in_quotes_is_the_same_rule(old, new):
    assert old in EXAMPLE
    quoted = role_file.from_toml(EXAMPLE.replace(old, new).encode())

    assert quoted == role_file.from_toml(EXAMPLE.encode())
