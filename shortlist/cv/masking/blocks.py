"""Masks a CV's block of personal details as a whole, since no list can hold every label.

A block is found by its heading, or by the details in it that are known. Within it everything is
masked except what reads as work: a headline, a summary, or a label such as "Driving licence".
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from shortlist.cv.masking.items import Item, Kind, items_of
from shortlist.cv.masking.marks import EMAIL, NAME, PERSONAL
from shortlist.cv.masking.work import speaks_of_work

_STARTS_A_PART = (Kind.DETAILS_HEADING, Kind.MIXED_HEADING, Kind.SECTION, Kind.DATES)
_LIKELY = (Kind.LIKELY_DETAIL, Kind.TELLING_LABEL)
_KNOWN = (Kind.MASKED, Kind.KNOWN_LABEL, *_LIKELY)
_UNFAMILIAR = (Kind.LABELLED, Kind.UNKNOWN)
# The most items between two known details of one block.
_WIDEST_GAP = 6
# The most unknown lines after a block's last known detail. More are a section of their own.
_LONGEST_END_OF_A_TABLE, _LONGEST_END_OF_A_LIST = 16, 2
_LINES_OF_A_HEADLINE = 2


def mask_blocks(lines: Sequence[str]) -> list[str]:
    """Takes lines in which the known details are marks already."""
    items = items_of(lines)
    own_address = next((item for item in items if EMAIL in item.text), None)
    private = {
        item
        for part in _parts(items)
        for block in _blocks(part)
        for item in _private(part, block, own_address, is_last=part[-1] is items[-1])
    }
    masked = list(lines)
    for item in reversed(items):
        if item in private:
            line = masked[item.line]
            masked[item.line] = line[: item.start] + PERSONAL + line[item.start + len(item.text) :]
    # How many details a line held would tell something too.
    return [re.sub(rf"{PERSONAL}(?:[ ,.(|·•–-]*{PERSONAL})+", PERSONAL, line) for line in masked]


def _parts(items: Sequence[Item]) -> list[list[Item]]:
    """The items from each heading or dated entry up to the next. No block crosses one."""
    parts: list[list[Item]] = []
    for item in items:
        if item.kind in _STARTS_A_PART or not parts:
            parts.append([])
        parts[-1].append(item)
        if item.kind is Kind.DATES and len(parts) > 1:
            # A job's title and employer often stand above its dates, so the part before is open.
            parts[-2].append(item)
    return parts


def _blocks(part: Sequence[Item]) -> Iterator[range]:
    """The stretches of a part that run from one known detail to another."""
    known = [at for at, item in enumerate(part) if item.kind in _KNOWN]
    if part[0].kind is Kind.DETAILS_HEADING:
        known.insert(0, 0)
    while known:
        first = last = known.pop(0)
        while known and known[0] - last - 1 <= _widest_gap(part):
            last = known.pop(0)
        yield range(first, last + 1)


def _widest_gap(part: Sequence[Item]) -> int:
    return 3 * _WIDEST_GAP if part[0].kind is Kind.DETAILS_HEADING else _WIDEST_GAP


def _private(
    part: Sequence[Item], span: range, own_address: Item | None, *, is_last: bool
) -> Iterator[Item]:
    block, before, after = part[span.start : span.stop], part[: span.start], part[span.stop :]
    is_headed = block[0].kind is Kind.DETAILS_HEADING
    is_amid_work = part[0].kind in (Kind.SECTION, Kind.DATES) and own_address not in block
    sure = [item for item in block if PERSONAL in item.text]
    likely = [item for item in block if item.kind in _LIKELY]
    if is_amid_work and not sure and not (is_last and any(":" in item.text for item in likely)):
        return
    yield from likely
    yield from _labelled_above(before)
    below = [item for item in after if not (is_headed and item.kind is Kind.SENTENCE)]
    yield from filter(_is_labelled, takewhile(_goes_on_with_labels, below))
    is_a_table = any(item.kind in (Kind.KNOWN_LABEL, Kind.TELLING_LABEL) for item in block)
    if is_amid_work and not is_a_table:
        # A link or the name in the last job is no part of the details below it.
        block = block[block.index(next(item for item in block if item in sure + likely)) :]
    yield from filter(_is_labelled, block)
    if not (is_headed or is_a_table or sure or likely):
        return

    headline = _headline(part)
    lines = {item.line for item in sure + likely}
    unknown = [item for item in block if item.kind is Kind.UNKNOWN]
    unknown += [item for item in (*before, *after) if item.line in lines]
    if is_headed or len(sure + likely) > 1 or (is_a_table and not is_amid_work):
        unknown += _end(block, after, is_a_table)
    yield from (item for item in unknown if item.kind in _UNFAMILIAR and item not in headline)
    for label, value in zip(part[span.start : span.stop], part[span.start + 1 :], strict=False):
        if label.kind is Kind.TELLING_LABEL and value.kind in (*_UNFAMILIAR, Kind.WORK):
            yield value
    if is_headed:
        yield from filter(_is_no_summary, [*block, *after[:1]])


def _is_labelled(item: Item) -> bool:
    return item.kind is Kind.LABELLED


def _goes_on_with_labels(item: Item) -> bool:
    return item.kind in (Kind.LABELLED, Kind.NEUTRAL) or (
        item.kind in (Kind.WORK, Kind.SENTENCE) and ":" in item.text
    )


def _is_no_summary(item: Item) -> bool:
    is_personal = PERSONAL in item.text or ":" in item.text
    return item.kind is Kind.SENTENCE and is_personal and not speaks_of_work(item.text)


def _labelled_above(before: Sequence[Item]) -> list[Item]:
    """Labelled lines that run all the way up to a section's heading belong to that section."""
    run = list(takewhile(_goes_on_with_labels, reversed(before)))
    is_a_section = len(run) == len(before) - 1 and before[0].kind in (Kind.SECTION, Kind.DATES)
    return [] if is_a_section else list(filter(_is_labelled, run))


def _headline(part: Sequence[Item]) -> list[Item]:
    """What stands beside the name, which is a job title even if it is not a known one."""
    at = next((at for at, item in enumerate(part) if NAME in item.text), None)
    if at is None or ":" in part[at].text or (at and part[at - 1].kind is Kind.KNOWN_LABEL):
        return []
    below = (item for item in part[at + 1 :] if item.kind is not Kind.NEUTRAL and item.text != NAME)
    return [
        item
        for item in takewhile(lambda item: item.kind in (Kind.UNKNOWN, Kind.WORK), below)
        if item.line <= part[at].line + _LINES_OF_A_HEADLINE and _could_be_a_title(item)
    ]


def _could_be_a_title(item: Item) -> bool:
    return not item.text[0].islower() and not item.text[0].isdigit()


def _end(block: Sequence[Item], after: Sequence[Item], is_a_table: bool) -> list[Item]:
    """The unknown items after the last known detail, unless they start something else."""
    if block[-1].text == NAME and after and after[0].kind is Kind.WORK:
        after = after[1:]
    run = list(takewhile(lambda item: item.kind in (*_UNFAMILIAR, Kind.NEUTRAL), after))
    titles = [item for item in run if item.kind is Kind.UNKNOWN and _could_be_a_title(item)]
    leads_to_work = len(run) < len(after) and after[len(run)].kind in (Kind.WORK, Kind.DATES)
    is_headed = block[0].kind is Kind.DETAILS_HEADING
    most = _LONGEST_END_OF_A_TABLE if is_a_table or is_headed else _LONGEST_END_OF_A_LIST
    rest = run[run.index(titles[0]) :] if titles else []
    if leads_to_work or len({item.line for item in rest}) > most:
        return run[: len(run) - len(rest)]
    return run
