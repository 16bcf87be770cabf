"""Reads Greenhouse's job board API. Only a posting's detail has the employer's questions."""

import re
from typing import Any

from shortlist.engine.markup import text_of, unescaped
from shortlist.seeking.postings.companies import name_in
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import Format, Listing, at, beneath, first_folder, many
from shortlist.seeking.postings.pay import Pay, pay_of, period_in
from shortlist.seeking.postings.posting import Posting, Question, workplace_in

_HOST = r"(?:job-)?boards(?:\.eu)?\.greenhouse\.io"
_LISTING = r"https://boards-api.greenhouse.io/v1/boards/\1/jobs?content=true"
_KINDS = {
    "input_file": "file",
    "textarea": "long_text",
    "multi_value_single_select": "choice",
    "multi_value_multi_select": "choices",
}


class Greenhouse(Format):
    name = "greenhouse"
    boards = (
        (rf"{_HOST}/embed/[^?]*\?(?:.*&)?for=([\w-]+)", _LISTING),
        (rf"{_HOST}/(?!embed\b)([\w-]+)", _LISTING),
        (r"boards-api\.greenhouse\.io/v1/boards/([\w-]+)", _LISTING),
    )
    ids = (
        rf"{_HOST}/[\w-]+/jobs/(\d+)",
        rf"{_HOST}/embed/job_app\?(?:.*&)?token=(\d+)",
        r".*[?&]gh_jid=(\d+)",
    )

    def fits(self, document: Document) -> bool:
        return "absolute_url" in str(document.json["jobs"][:3]) or "meta" in document.json

    def listing(self, document: Document) -> Listing:
        return Listing(document.json["jobs"], at(document.json, "meta", "total"))

    def posting(self, item: Any, document: Document) -> Posting:
        location = at(item, "location", "name") or ""
        locations = location.split(";")
        if re.fullmatch(r"\W*(?:hybrid|remote|on-?site|in-office)?\W*", location, re.I):
            locations += [at(o, "location") or at(o, "name") for o in many(item.get("offices"))]
        text = text_of(unescaped(item.get("content") or ""))
        return Posting(
            title=item["title"],
            company=item.get("company_name") or name_in(text, first_folder(item["absolute_url"])),
            url=item["absolute_url"],
            locations=locations,
            workplace=workplace_in(location),
            pay=_pay(item),
            posted_at=item.get("first_published") or item.get("updated_at"),
            text=text,
            questions=_questions(item),
            detail_id=str(item["id"]),
            # An employer's own address for it need not hold the id.
            identity=f"{self.name}:{item['id']}" if self.is_on_a_board(document.url) else "",
        )

    def detail_url(self, posting: Posting, listing_url: str) -> str:
        return f"{beneath(listing_url, posting)}?questions=true&pay_transparency=true"

    def with_detail(self, posting: Posting, document: Document) -> Posting:
        job = document.json
        told = {"pay": _pay(job), "pay_quote": "", "questions": _questions(job)}
        return posting.model_copy(update=told)


def _pay(job: Any) -> Pay | None:
    ranges = many(job.get("pay_input_ranges"))
    if not ranges:
        return None
    currency = ranges[0].get("currency_type")
    alike = [each for each in ranges if each.get("currency_type") == currency]
    least = min(each.get("min_cents") or 0 for each in alike) / 100
    most = max(each.get("max_cents") or 0 for each in alike) / 100
    return pay_of(least, most, currency, period_in(ranges[0].get("title") or ""))


def _questions(job: Any) -> list[Question]:
    plain = many(job.get("questions")) + many(job.get("location_questions"))
    legal = [each for part in many(job.get("compliance")) for each in many(at(part, "questions"))]
    # Where a question has several fields, any one of them answers it.
    asked = [
        Question(
            key=field["name"],
            label=each["label"],
            kind=_KINDS.get(field["type"], "text"),
            required=bool(each.get("required")),
            options=[value["label"] for value in many(field.get("values"))],
            protected=each in legal,
        )
        for each in plain + legal
        for field in each["fields"][:1]
        if field["type"] != "input_hidden"
    ]
    return asked + [
        Question(
            key=f"demographic_{each['id']}",
            label=each["label"],
            kind=_KINDS.get(each.get("type"), "choice"),
            required=bool(each.get("required")),
            options=[option["label"] for option in many(each.get("answer_options"))],
            protected=True,
        )
        for each in many(at(job, "demographic_questions", "questions"))
    ]


FORMAT = Greenhouse()
