"""The public route: what it takes, what it refuses, and that a refusal stores nothing."""

import json

import pytest
from sqlmodel import SQLModel, func, select

from shortlist.cv.reading import MAX_BYTES
from tests.support import people
from tests.support.site import ok


@pytest.fixture
def site(make_site):
    """No worker runs: a 202 means stored."""
    made = make_site(applications_per_hour=3)
    made.put_role()
    return made


def rows_of_applicants(site):
    tables = [SQLModel.metadata.tables[name] for name in ("thread", "cv", "cv_file", "mail")]
    with site.database.read() as tx:
        return sum(tx.exec(select(func.count()).select_from(table)).one() for table in tables)


def apply_as_outsider(site, email, **headers):
    form = {"name": "Ada", "email": email, "answers": json.dumps(people.ANSWERS)}
    path = "/api/v1/roles/developer/applications"
    return site.outsider.post(path, data=form, files={"cv": ("cv.txt", b"Text")}, headers=headers)


def test_bad_input_names_its_field_and_stores_nothing(site):
    refused = {
        ("answers.years", 422): site.post_application(answers={"years": None}),
        ("answers.salary", 422): site.post_application(answers={"salary": "a lot"}),
        ("answers.right_to_work", 422): site.post_application(answers={"right_to_work": [1]}),
        ("email", 422): site.post_application(email="ada@@example.org"),
        ("name", 422): site.post_application(name="Ada\r\nBcc: eve@example.net"),
        ("cv", 413): site.post_application(cv=bytes(MAX_BYTES + 1)),
    }

    for (field, status), response in refused.items():
        assert (response.status_code, list(response.json()["errors"])) == (status, [field])
        assert response.headers["Content-Type"] == "application/problem+json"
    assert rows_of_applicants(site) == 0


def test_a_body_far_past_the_limit_is_refused_as_a_problem_that_names_the_cv(site):
    response = site.post_application(cv=bytes(3 * MAX_BYTES))

    assert (response.status_code, list(response.json()["errors"])) == (413, ["cv"])


def test_a_file_at_the_limit_is_taken_and_downloads_byte_for_byte(site):
    data = bytes(range(256)) * (MAX_BYTES // 256)

    download = site.api.get(f"/applications/{site.apply(cv=data, filename='履歴書.html')}/cv")

    assert download.content == data
    assert download.headers["Content-Disposition"].startswith("attachment; filename*=UTF-8''%E5")


def test_a_missing_file_and_answers_that_are_not_json_are_named(site):
    path, form = "/roles/developer/applications", {"name": "Ada", "email": "ada@example.org"}
    files = {"cv": ("cv.txt", b"Text")}

    assert list(site.api.post(path, data=form).json()["errors"]) == ["cv"]
    for answers in ("{years", "[1]"):
        response = site.api.post(path, data=form | {"answers": answers}, files=files)
        assert list(response.json()["errors"]) == ["answers"]


def test_a_repeat_gets_the_same_id_and_never_replaces_the_first(site):
    id = site.apply(name="Ada", email="ada@example.org")

    assert site.apply(name="Ada", email="ADA@example.org") == id
    assert site.get(id)["submissions"] == []
    assert site.apply(5, name="Eve", email="ada@example.org", answers={"years": 0}) == id

    kept = site.get(id)
    assert (kept["name"], kept["answers"], kept["revision"]) == ("Ada", people.ANSWERS, 1)
    assert [(s["name"], s["answers"]["years"]) for s in kept["submissions"]] == [("Eve", 0)]
    assert len(kept["mails"]) == 1


def test_the_rate_limit_follows_the_address_behind_a_proxy_and_a_token_lifts_it(site):
    first = {"X-Forwarded-For": "203.0.113.7"}
    forged = {"X-Forwarded-For": "198.51.100.1, 203.0.113.7"}

    found = [apply_as_outsider(site, f"a{n}@example.org", **first).status_code for n in range(3)]
    refused = apply_as_outsider(site, "b@example.org", **forged)

    assert (found, refused.status_code) == ([202] * 3, 429)
    assert int(refused.headers["Retry-After"]) > 0
    assert apply_as_outsider(site, "c@example.org").status_code == 202
    assert len({site.apply() for _ in range(5)}) == 5


def test_an_unknown_or_closed_role_takes_no_application(site):
    ok(site.api.post("/roles/developer/close"))

    assert site.post_application().status_code == 409
    assert site.post_application(role="nothing").status_code == 404


def test_a_request_that_holds_no_file_is_told_how_to_send_one(site):
    form, path = {"name": "Ada", "email": "ada@example.org"}, "/roles/developer/applications"

    assert "multipart" in site.api.post(path, json=form).json()["errors"]["body"]
    assert "put @ before" in site.api.post(path, data=form | {"cv": "a.pdf"}).json()["errors"]["cv"]


def test_the_answer_names_the_fields_that_were_ignored_and_an_empty_file_is_refused(site):
    answer = site.post_application(phone="0113", answers={"portfolio": "x"}).json()
    assert answer["ignored"] == ["phone", "answers.portfolio"]
    assert site.post_application().json().keys() == {"id"}
    assert "empty" in site.post_application(cv=b"").json()["errors"]["cv"]
