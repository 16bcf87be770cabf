"""What search engines, job boards and the job search read, and where applicants came from."""

import json

import pytest
from defusedxml import ElementTree
from protego import Protego

from shortlist.hiring.applications import links
from shortlist.hiring.reports.report import FromSource, report
from shortlist.hiring.role_changes import ending
from tests.hiring.careers.form import QUESTIONS, TERMS, api, as_the_job_search_reads, post
from tests.support import people
from tests.support.visitor import Visitor, sign_in_link

FEEDS = ("/jobs", "/jobs.json", "/jobs.xml", "/sitemap.xml")


def markup(page):
    scripts = [s for s in page.all("script") if s.attributes.get("type") == "application/ld+json"]
    return json.loads(scripts[0].text) if scripts else None


def metas(page):
    tags = (meta.attributes for meta in page.all("meta"))
    return {tag.get("property") or tag.get("name"): tag.get("content") for tag in tags}


def test_the_markup_has_an_address_with_a_country_and_pay(desk, outsider):
    desk.put_role(description="## Us\n</script>", **TERMS)
    posting = markup(outsider.open("/jobs/developer"))
    assert posting["description"] == "<h2>Us</h2>\n<p>&lt;/script&gt;</p>\n"
    address = {"@type": "PostalAddress", "addressLocality": "Bristol", "addressCountry": "GB"}
    assert posting["jobLocation"]["address"] == address and "jobLocationType" not in posting
    value = {"@type": "QuantitativeValue", "minValue": 34000, "maxValue": 40000, "unitText": "YEAR"}
    assert posting["baseSalary"] == {"@type": "MonetaryAmount", "currency": "GBP", "value": value}


def test_a_remote_role_is_telecommute_with_its_country(desk, outsider):
    desk.put_role(workplace="remote", country="DE")
    posting = markup(outsider.open("/jobs/developer"))
    assert posting["jobLocationType"] == "TELECOMMUTE" and "jobLocation" not in posting
    assert posting["applicantLocationRequirements"] == {"@type": "Country", "name": "DE"}


@pytest.mark.parametrize(
    ("terms", "locations", "workplace"),
    [
        (TERMS, ["Bristol, GB"], "hybrid"),
        (TERMS | {"workplace": "remote"}, ["Bristol, GB"], "remote"),
        ({"workplace": "remote", "country": "DE"}, ["DE"], "remote"),
        ({"workplace": "onsite", "pay": {"min": 9.5, "max": 9.5, "currency": "EUR"}}, [], "onsite"),
        (
            {"location": "Remote (UK)", "pay": {"max": 30000, "currency": "GBP"}},
            ["Remote (UK)"],
            "remote",
        ),
    ],
)
def test_the_job_search_reads_the_same_from_the_page_and_the_feed(
    desk, outsider, terms, locations, workplace
):
    desk.put_role(title="R&D lead", description="## Us\nWe **build**\nboats.", **terms)
    page, feed = as_the_job_search_reads(outsider.http, "developer")
    same = {"identity", "title", "company", "locations", "countries", "workplace", "pay", "text"}
    assert page.model_dump(include=same) == feed.model_dump(include=same)
    assert (feed.title, feed.locations, feed.workplace) == ("R&D lead", locations, workplace)
    assert (feed.pay and feed.pay.max) == terms.get("pay", {}).get("max")


def test_the_job_search_is_given_the_questions_with_the_rules(desk, outsider):
    desk.put_role(questions=QUESTIONS)
    asked = as_the_job_search_reads(outsider.http, "developer")[1].questions
    assert [one.required for one in asked] == [True] * 3 + [False] * 6
    assert [(one.key, one.kind, one.options) for one in asked[3:]] == [
        (one["key"], one.get("kind", "text"), one.get("options", [])) for one in QUESTIONS
    ]


def test_an_unlisted_role_takes_applications_and_is_in_no_list(desk, outsider):
    assert all("/jobs/developer" in outsider.http.get(path).text for path in FEEDS)
    desk.put_role(listed=False)
    assert not any("developer" in outsider.http.get(path).text for path in FEEDS)
    assert metas(outsider.open("/jobs/developer"))["robots"] == "noindex"
    assert post(outsider.http).status_code == 202


def test_a_closed_role_drops_its_markup_and_leaves_the_feeds(desk, outsider):
    desk.do(ending.close, "developer", by="Rita")
    page = outsider.open("/jobs/developer")
    assert (markup(page), metas(page)["robots"]) == (None, "noindex")
    assert not any("developer" in outsider.http.get(path).text for path in FEEDS)


def test_a_shared_link_says_the_title_and_the_terms(desk, outsider):
    desk.put_role(description='We **build** "boats".', location="Bristol")
    said = metas(outsider.open("/jobs/developer?source=chat"))
    assert said["og:title"] == "Developer at Harbour Studio" and "robots" not in said
    assert said["og:description"] == 'Bristol · We build "boats".'
    assert said["og:url"] == f"{desk.database.settings.public_url}/jobs/developer"


def test_indeeds_feed_has_its_elements_with_no_entity_and_no_typed_tag(desk, outsider):
    text = 'R&D ]]> "<script>" \uffff\n- One'
    desk.put_role(**TERMS | {"location": "Austin, TX"}, description=text, reply_to="j@example.com")
    feed = outsider.http.get("/jobs.xml").content
    source = ElementTree.fromstring(feed)
    assert feed.startswith(b'<?xml version="1.0" encoding="utf-8"?>') and source.tag == "source"
    assert {element.tag: element.text for element in source.find("job")} == {
        "title": "Developer",
        "date": "2027-01-04T10:00:00Z",
        **dict.fromkeys(("referencenumber", "requisitionid"), "developer"),
        "url": f"{desk.database.settings.public_url}/jobs/developer?source=Indeed",
        **dict.fromkeys(("company", "sourcename"), "Harbour Studio"),
        "city": "Austin",
        "state": "TX",
        "country": "GB",
        "email": "j@example.com",
        "description": '<p>R&D ]]> "＜script>" </p>\n<ul>\n<li>One</li>\n</ul>\n',
        "salary": "£34,000 - £40,000 a year",
        "remotetype": "Hybrid remote",
    }


@pytest.mark.parametrize("url", ["https://jobs.example.com", "https://example.com/hiring"])
def test_crawlers_may_read_the_sitemaps_pages_and_no_signed_link(make_desk, url):
    desk = make_desk(public_url=url)
    http, application = Visitor(desk.database).http, desk.row(desk.apply())
    robots = Protego.parse(http.get(f"{url}/robots.txt").text)
    (sitemap,) = robots.sitemaps
    pages = [one[0].text for one in ElementTree.fromstring(http.get(sitemap).content)]
    assert pages == [f"{url}/jobs", f"{url}/jobs/developer"]
    assert all(robots.can_fetch(page, "Googlebot") for page in [*pages, f"{url}/jobs.json"])
    signed = [
        links.applicant_link(desk.database.settings, p, application)
        for p in ("status", "book", "applied")
    ]
    signed.append(sign_in_link(desk.database, desk.reviewer))
    assert not any(robots.can_fetch(link, "Googlebot") for link in signed)


def test_the_careers_page_says_which_roles_google_may_leave_out(desk, rita):
    assert "Developer lacks a country, a location" in rita.open("/app/company").text
    desk.put_role(reply_to="jobs@example.com", **TERMS)
    assert "lacks" not in rita.open("/app/company").text


def test_a_source_outlasts_the_list_and_a_refused_form(desk, outsider, rita):
    form = outsider.open('/?source=Linked"><In').follow("Developer")
    typed = {f"answers.{key}": str(value) for key, value in people.ANSWERS.items()}
    refused = form.press("Send my application", typed, name="Ada", email="ada@example.org")
    refused.press("Send", {"answers.right_to_work": "Yes"}, cv=("cv.txt", b"CV"))
    page = rita.open("/app/roles/developer/report")
    assert 'linked"><in 1 0 0' in page.text and 'linked"><in' not in page.html


def test_the_feeds_address_for_applying_carries_its_source(desk, outsider):
    (item,) = outsider.http.get("/jobs.json?source=website").json()["items"]
    assert item["url"].endswith("/jobs/developer?source=website")
    id = post(outsider.http, query="?" + item["apply_url"].partition("?")[2]).json()["id"]
    assert api(desk).get(f"/api/v1/applications/{id}").json()["source"] == "website"


def test_the_report_counts_applicants_invites_and_hires_by_source(desk):
    hired = desk.apply(people.INVITE, source="Indeed", email="ada@example.org")
    desk.apply(people.INVITE, source="indeed ")
    desk.apply(source="indeed")
    desk.apply(source="a repeat", email="ada@example.org")
    desk.apply()
    desk.decide(hired, "hire")
    counted = desk.ask(report, "developer").sources
    assert counted == [FromSource("indeed", 3, 2, 1), FromSource(None, 1, 0, 0)]
