"""How well the job search keeps the right jobs: python -m benchmarks.matching FOLDER

The folder holds recorded replies of job boards, of any supported kind, plain or gzipped. A board's
own fields for country and pay are hidden from the code under test, and then serve as the answers.
"""

import gzip
import re
import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from benchmarks import proposals
from benchmarks.figure import Figure
from shortlist.engine.failures import Failure
from shortlist.seeking.fit import limits
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.listing import contents
from shortlist.seeking.postings.pay import Pay
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.postings.source import format_of
from shortlist.seeking.postings.terms import pay_in_text
from shortlist.seeking.profile.search_file import Wants

NOW = datetime.now(UTC)
_BACKEND = re.compile(r"(?=.*\bback[ -]?end)(?=.*\b(?:engineer|developer))", re.I)
_UNITED_STATES = re.compile(r"U\.?S\.?(?:A\.?)?|United States.*", re.I)
_NO_COUNTRY = re.compile(r"remote|global|worldwide|anywhere|.*americas?", re.I)


def boards(folder: Path) -> Iterator[list[Posting]]:
    for path in sorted(path for path in folder.iterdir() if path.is_file()):
        body = path.read_bytes()
        document = Document(gzip.decompress(body) if path.suffix == ".gz" else body)
        try:
            if format := format_of(document):
                yield contents(format, document).postings
        except Failure as failure:
            print(f"{path.name} is left out: {failure}", file=sys.stderr)


def titles(postings: Sequence[Posting]) -> Iterator[Figure | None]:
    wants = Wants(titles=["backend developer"])
    backend = [_is_kept(one, wants) for one in postings if _BACKEND.match(one.title)]
    others = [not _is_kept(one, wants) for one in postings if not _BACKEND.match(one.title)]
    yield _share("Backend titles kept for “backend developer”", backend, 95, at_least=True)
    yield _share("Other titles passed over", others, 50, at_least=True)


def places(postings: Sequence[Posting]) -> Iterator[Figure | None]:
    wants, lost, let_in = Wants(places=["United States"]), [], []
    for one in postings:
        is_kept = _is_kept(one.model_copy(update={"countries": []}), wants)
        if any(map(_UNITED_STATES.fullmatch, one.countries)):
            lost.append(not is_kept)
        elif one.countries and not any(map(_NO_COUNTRY.fullmatch, one.countries)):
            let_in += [is_kept] if one.workplace != "remote" or one.workplace_quote else []
    yield _share("US postings lost for “United States”", lost, 0.5)
    yield _share("Foreign postings, not remote, let in", let_in, 15)


def pay(postings: Sequence[Posting]) -> Iterator[Figure | None]:
    right, too_low, below_the_field = [], [], []
    for one in postings:
        if not one.pay or one.pay_quote:
            continue
        read, _ = pay_in_text(one.text) or (None, "")
        is_alike = read is not None and read.currency == one.pay.currency
        ratio = read.yearly / one.pay.yearly if read and is_alike else None
        # Pay with no top never rules a posting out.
        is_low = bool(read and read.max and ratio and ratio < 0.99)
        if _repeats(one.text, one.pay):
            right.append(ratio is not None and 0.99 <= ratio <= 1.01)
            too_low.append(is_low)
        below_the_field.append(is_low)
    yield _share("Pay read rightly, where the text has it", right, 80, at_least=True)
    yield _share("Pay read too low, of the same", too_low, 3)
    yield _share("Pay read too low, of all with a pay field", below_the_field, 3)


def _repeats(text: str, pay: Pay) -> bool:
    """Whether the text has the field's top figure, as "120,000", "120.000", "120k" or "$65"."""
    top = pay.max or pay.min or 0
    written = f"{top:,.0f}".replace(",", "[,. ]?") + f"|{top / 1000:g} ?k"
    pattern = (
        rf"(?<![\d,.])(?:{written})" if top >= 1000 else rf"[$£€] ?{top:g}(?![,.]?\d*[1-9kmb])"
    )
    return re.search(rf"{pattern}(?!\d)", text, re.I) is not None


def _is_kept(posting: Posting, wants: Wants) -> bool:
    return not limits.passed_over(limits.check(posting, wants, NOW))


def _share(what: str, cases: list[bool], target: float, at_least: bool = False) -> Figure | None:
    if not cases:
        print(f"{what}: these boards have no such postings.")
        return None
    detail = f"{sum(cases):,} of {len(cases):,}"
    return Figure(f"{what}, %", 100 * sum(cases) / len(cases), target, detail, at_least)


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    read = list(boards(Path(sys.argv[1])))
    if not (postings := [posting for board in read for posting in board]):
        sys.exit("The folder holds no board's reply with a posting in it.")
    print(f"{len(postings):,} postings on {len(read):,} boards")
    for measure in (titles, places, pay, proposals.figures):
        for figure in filter(None, measure(postings)):
            print(figure.line, flush=True)
    unfiled = [one for one in postings if one.pay_quote or not one.pay]
    found = sum(bool(one.pay_quote) for one in unfiled)
    print(f"Pay was read from the text of {found:,} of the {len(unfiled):,} with no pay field.")


if __name__ == "__main__":
    main()
