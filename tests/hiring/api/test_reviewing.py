"""Roles, lists and verdicts, as a reviewer's program sees them."""

import pytest
from sqlmodel import select

from shortlist.engine.reviewers import Reviewer
from tests.hiring.pages import scene
from tests.support import people
from tests.support.site import ok


@pytest.fixture
def site(make_site):
    made = make_site()
    made.put_role()
    return made


def test_a_stale_verdict_gets_409_with_the_current_state(site):
    id = site.apply()
    site.decide(id, "invite")

    stale = site.api.post(
        f"/applications/{id}/verdict", json={"decision": "decline", "revision": 1}
    )

    problem = stale.json()
    assert (stale.status_code, problem["stage"], problem["revision"]) == (409, "inviting", 2)
    assert problem["application"]["verdicts"][0]["by"] == "Rita Reviewer"


@pytest.mark.parametrize(
    ("verdict", "field"),
    [
        ({"decision": "maybe", "revision": 1}, "decision"),
        ({"decision": "invite"}, "revision"),
        ({"decision": "invite", "revision": 1, "total": 26}, "total"),
        ({"decision": "invite", "revision": 1, "note": "a\0b"}, "note"),
    ],
)
def test_a_bad_verdict_names_its_field(site, verdict, field):
    response = site.api.post(f"/applications/{(id := site.apply())}/verdict", json=verdict)

    assert (response.status_code, list(response.json()["errors"])) == (422, [field])
    assert site.get(id)["verdicts"] == []


def test_a_list_is_filtered_by_stage_and_refuses_a_bad_limit_or_cursor(site):
    ids = [site.apply() for _ in range(3)]
    site.decide(ids[1], "decline")
    path = "/roles/developer/applications"

    assert [a["id"] for a in ok(site.api.get(f"{path}?stage=declining"))["items"]] == [ids[1]]
    assert [a["id"] for a in ok(site.api.get(f"{path}?stage=&cursor="))["items"]] == ids
    for query in ("limit=201", "limit=0", "cursor=nonsense", "cursor=é", "stage=limbo"):
        response = site.api.get(f"{path}?{query}")
        assert response.status_code == 422
        assert list(response.json()["errors"]) == [query.partition("=")[0]]


def test_a_dry_run_changes_nothing_and_a_role_can_be_put_back_as_it_was_got(site):
    site.apply()

    preview = ok(site.api.put("/roles/developer?dry_run=true", json=people.role(sixth=True)))

    assert preview["rescore_count"] == 1 and preview["max_cost_usd"] > 0
    got = ok(site.api.get("/roles/developer"))
    assert got["rubric_version"] == 1
    assert ok(site.api.put("/roles/developer", json=got))["change"]["changes"] == []


def test_what_does_not_exist_is_a_404_problem(site):
    for path in ("/applications/none", "/applications/a%00b", "/roles/none/applications", "/none"):
        response = site.api.get(path)
        assert (response.status_code, response.json()["status"]) == (404, 404)


def test_a_token_is_kept_only_as_a_hash_and_ends_when_it_is_replaced(site):
    token = site.api.headers["Authorization"].removeprefix("Bearer ")
    with site.database.read() as tx:
        assert token not in tx.exec(select(Reviewer)).one().model_dump_json()

    assert site.command("reviewer", "token", people.REVIEWER[1]).returncode == 0

    assert site.api.get("/roles").status_code == 401


def test_the_api_refuses_an_unchanged_address_and_a_second_dismissal_as_the_pages_do(site):
    id = site.apply(email="ada@example.org")
    scene.set_mail(site, id, "receipt", "failed")
    dismiss = f"/mails/{site.get(id)['mails'][0]['id']}/dismiss"

    same = site.api.post(f"/applications/{id}/address", json={"email": "ada@example.org"})

    assert (same.status_code, "already have" in same.json()["errors"]["email"]) == (422, True)
    assert [site.api.post(dismiss).status_code for _ in range(2)] == [202, 409]
