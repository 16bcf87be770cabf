"""Searches Adzuna, with the user's own key. It gives only the start of each posting's text."""

import re
from datetime import timedelta
from itertools import islice, product
from typing import Any

from shortlist.engine.failures import Failure, Kind
from shortlist.engine.markup import text_of
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import (
    Format,
    Listing,
    at,
    with_query,
)
from shortlist.seeking.postings.pay import pay_of
from shortlist.seeking.postings.posting import (
    Credit,
    Posting,
)
from shortlist.seeking.postings.wanted import Wanted
from shortlist.seeking.web.fetcher import Terms

# The countries that it covers, each with the currency in which it gives pay.
CURRENCIES = {
    **dict.fromkeys(["AT", "BE", "DE", "ES", "FR", "IT", "NL"], "EUR"),
    "AU": "AUD",
    "BR": "BRL",
    "CA": "CAD",
    "CH": "CHF",
    "GB": "GBP",
    "IN": "INR",
    "MX": "MXN",
    "NZ": "NZD",
    "PL": "PLN",
    "SG": "SGD",
    "US": "USD",
    "ZA": "ZAR",
}
NO_KEY = (
    "Adzuna needs your own free key, from developer.adzuna.com. Enter it on Sources, or set "
    "SHORTLIST_ADZUNA_APP_ID and SHORTLIST_ADZUNA_APP_KEY."
)
_NO_PLACE = "Adzuna searches by place. Name one in a country that it covers, on Profile."
_DOMAIN = r"adzuna\.(?:com?\.)?[a-z]{2,3}(?![\w.-])"
_LISTING = "https://api.adzuna.com/v1/api/jobs"
# With the rest between sweeps, this keeps far below its 25 calls a minute and 2,500 a month.
_MOST_SEARCHES = 10


class Adzuna(Format):
    name = "adzuna"
    aggregator = "Adzuna"
    terms = Terms(pace=3, at_once=1, rest=timedelta(hours=6))
    boards = ((rf"(?:(?:www|api)\.)?{_DOMAIN}", _LISTING),)
    ids = (rf"(?:www\.)?{_DOMAIN}/(?:jobs/)?(?:land/ad|details)/(\d+)",)
    latest_only = True
    if_denied = (
        "Your key may be wrong. Remove Adzuna and add it again, or correct "
        "SHORTLIST_ADZUNA_APP_ID and SHORTLIST_ADZUNA_APP_KEY if you set those."
    )

    def searches(self, url: str, wanted: Wanted) -> list[str]:
        # The key goes to Adzuna alone, and never to a site that only speaks its format.
        if url != _LISTING:
            return []
        places = [(c, at) for c, names in wanted.places.items() if c in CURRENCIES for at in names]
        if not (wanted.adzuna_key and places):
            raise Failure(Kind.PERMANENT, _NO_PLACE if wanted.adzuna_key else NO_KEY)
        usual: dict[str, str | int] = {"results_per_page": 50, "max_days_old": 14}
        usual |= wanted.adzuna_key
        pairs = islice(product(wanted.titles or [""], places), _MOST_SEARCHES)
        return [
            with_query(
                f"{url}/{country.lower()}/search/1",
                {key: words for key, words in (("what", title), ("where", where)) if words} | usual,
            )
            for title, (country, where) in pairs
        ]

    def fits(self, document: Document) -> bool:
        return "redirect_url" in document.json["results"][0]

    def listing(self, document: Document) -> Listing:
        return Listing(document.json["results"])

    def posting(self, item: Any, document: Document) -> Posting:
        country = "".join(re.findall(r"/jobs/(\w\w)/search/", document.url)).upper()
        pay = pay_of(
            item.get("salary_min"), item.get("salary_max"), CURRENCIES.get(country), "year"
        )
        return Posting(
            title=text_of(item["title"]),
            company=at(item, "company", "display_name"),
            url=item["redirect_url"],
            locations=at(item, "location", "display_name"),
            countries=country,
            # Any other figure is Adzuna's estimate, or may be.
            pay=pay if str(item.get("salary_is_predicted")) == "0" else None,
            posted_at=item.get("created"),
            text=text_of(item.get("description")),
            credit=Credit(name=self.aggregator, url=item["redirect_url"]),
        )


FORMAT = Adzuna()
