import pytest

from shortlist.hiring.roles import role_file
from tests.support import people

WAITS = "It would wait for a person."


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("confirm_within = 2", "The total is close to the threshold"),
        ("confirm_within = 1", None),
        ("confirm_invites = true", "The role sets confirm_invites"),
    ],
)
def test_try_says_when_the_role_would_hold_an_invite_back(make_site, option, reason):
    site = make_site()
    (site.folder / "role.toml").write_text(f"{option}\n{role_file.example()}")
    (site.folder / "cv.txt").write_bytes(people.cv(20))

    shown = site.command("try", "role.toml", "cv.txt").stdout

    assert "Total: 20 of 25. Route: invite." in shown
    assert f"{WAITS} {reason}" in shown if reason else WAITS not in shown


def test_try_shows_the_name_that_it_masks_and_does_not_take_a_job_title_for_it(make_site):
    site = make_site()
    (site.folder / "role.toml").write_text(role_file.example())
    (site.folder / "cv.txt").write_bytes(b"Senior Python Developer\nAda Okafor\n" + people.cv(20))

    shown = site.command("try", "role.toml", "cv.txt").stdout

    assert "Taken for the name, and masked: Ada Okafor" in shown
    sent = str(site.model.requests)
    assert "Senior Python Developer" in sent and "Okafor" not in sent
