"""Lists the words that say nothing about a job: python -m benchmarks.general_words FOLDER

FOLDER holds boards' replies, as `.json.gz`. Save the output as `seeking/fit/general_words.txt`.
A word is general if several companies write it in lower case, and no kind of job uses it much
more than the others do. So "thrive" is general, while "Python" and "payroll" are not.
"""

import gzip
import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from shortlist.seeking.fit.tokens import stem
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.listing import contents
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.postings.source import format_of

_FEWEST_COMPANIES = 4
# A word belongs to a kind of job if this share of its postings use it, this many times as often.
_SHARE_OF_A_KIND, _TIMES_AS_OFTEN = 0.2, 5
_FEWEST_OF_A_KIND = 25


def general_words(postings: Sequence[Posting]) -> list[str]:
    lower, capital = defaultdict(set), defaultdict(set)
    used: Counter[str] = Counter()
    kinds = defaultdict(list)
    for one in {(one.company, one.title): one for one in postings}.values():
        for word in set(re.findall(r"(?<=[a-z,][ -])[A-Za-z]+\b", one.text)):
            (lower if word.islower() else capital)[stem(word)].add(one.company)
        stems = set(map(stem, set(re.findall(r"[A-Za-z]+", one.text))))
        used.update(stems)
        for kind in {"", *map(stem, re.findall(r"[A-Za-z]{2,}", one.title))}:
            kinds[kind].append((one.company, stems))
    total = len(kinds.pop(""))
    general = {w for w in lower if len(lower[w]) >= max(_FEWEST_COMPANIES, len(capital[w]))}
    for found in (found for found in kinds.values() if len(found) >= _FEWEST_OF_A_KIND):
        pairs = {(company, word) for company, stems in found for word in stems}
        companies = Counter(word for _, word in pairs)
        for word, count in Counter(word for _, stems in found for word in stems).items():
            share, elsewhere = count / len(found), (used[word] - count) / (total - len(found))
            is_telling = share >= max(_SHARE_OF_A_KIND, _TIMES_AS_OFTEN * elsewhere)
            if is_telling and companies[word] >= 2 * _FEWEST_COMPANIES:
                general.discard(word)
    return sorted(general | {word for word, count in used.items() if count > total / 2})


if __name__ == "__main__":
    documents = (Document(gzip.decompress(f.read_bytes())) for f in Path(sys.argv[1]).glob("*.gz"))
    read = [
        p for one in documents if (kind := format_of(one)) for p in contents(kind, one).postings
    ]
    print(textwrap.fill(" ".join(general_words(read)), 100))
