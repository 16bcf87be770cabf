"""Measures the fit with no model, by real sweeps over recorded boards. `matching` prints it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.figure import Figure
from cli import wiring
from shortlist.cv.upload import Upload
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.seeking import operating
from shortlist.seeking.fit.keywords import keyword_fit
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.profile.search_file import from_fields
from shortlist.seeking.pursuits import proposing
from shortlist.seeking.search import (
    choosing,
    fetching,
    keeping,
    rows,
    scoring,
    starting,
    sweeps,
    views,
)
from shortlist.seeking.search.tables import Stage, StoredSource

CV = b"""Ada Okafor
Senior backend software engineer, Quay Logistics, 2018 to 2026
Built Python services and REST APIs with Django and FastAPI, on PostgreSQL and Redis
Ran them on AWS with Docker, Kubernetes and Terraform, and set up CI/CD
Designed a distributed system for payments on Kafka, with SQL reports
Wrote the customer portal in TypeScript and React
"""
_FEWEST_JOBS = 5


def figures(postings: Sequence[Posting]) -> Iterator[Figure]:
    with search_over(postings, Upload("cv.txt", CV), {"titles": ["developer"]}) as database:
        sweep(database)
        with database.read() as tx:
            proposed, today = list(views.everything(tx, Stage.PREPARING)), tx.now.date()
            profile = rows.search(tx).profile
    # Benefits and a company's story are the lines that it repeats in most of its different jobs.
    jobs = list({(one.company, one.title): one for one in postings}.values())
    sizes, uses = Counter(one.company for one in jobs), defaultdict[str, Counter[str]](Counter)
    for one in jobs:
        uses[one.company].update(set(one.lines))
    blocked = wrongly = 0
    for one in (one for one in jobs if sizes[one.company] >= _FEWEST_JOBS):
        gaps = [
            gap for gap in keyword_fit(one, profile, today).gaps if gap.must and gap.met == "no"
        ]
        blocked += bool(gaps)
        wrongly += any(uses[one.company][gap.text] > sizes[one.company] / 2 for gap in gaps)
    yield Figure(
        "Postings blocked by a company's standard text", wrongly, 0, f"of {blocked} blocked"
    )
    companies, detail = len({one.company for one in proposed}), f"of {len(proposed)} proposals"
    yield Figure("Companies among a morning's proposals", companies, 5, detail, True)


@contextmanager
def search_over(
    postings: Sequence[Posting], cv: Upload, wants: dict[str, Any]
) -> Iterator[Database]:
    """A search with no model, whose one source has been read and had these postings."""
    person = {"name": "Ada Okafor", "email": "ada@example.org", "cv": cv.filename}
    with TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None, anthropic_api_key=None)
        with wiring.database(settings, search=True) as database:
            starting.start(database, from_fields({"person": person, "wants": wants}), cv)
            with database.write() as tx:
                tx.add(source := StoredSource(url="recorded"))
                tx.flush()
                keeping.keep_listed(tx, rows.lock_search(tx), source, postings)
            yield database


def sweep(database: Database) -> None:
    """Takes every step but the fetch."""
    with database.write() as tx:
        operating.sweep_now(tx)
        sweeps.begin(tx, id := rows.search(tx).id)
        begun = rows.open_sweep(tx)
        assert begun
        for source_id in fetching.due(tx, begun):
            fetching.finish(tx.get_one(StoredSource, source_id), begun)
        sweeps.sources_due(tx, id)
        sweeps.filter(tx, id)
        tx.flush()
        sweeps.choose(tx, id, choosing.ranks(tx))
        while due := sweeps.postings_due(tx, id).ids:
            for posting_id in due:
                scoring.begin(tx, posting_id, KEYWORD_SCORER)
        proposing.propose_the_best(tx, id)
