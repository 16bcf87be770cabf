"""Whatever a CV holds and whatever the model replies, a quote is the CV's own text."""

import json

from hypothesis import given
from hypothesis import strategies as st

from shortlist.cv.masking import mask
from shortlist.engine.failures import Failure
from shortlist.hiring.roles.rubric import Criterion
from shortlist.hiring.scoring.request import Request, quoted

CRITERIA = [Criterion(key="python", title="Python")]
LINES = st.lists(
    st.sampled_from(["Ada Okafor wrote it", "[2] Python", "ada@example.org", "Age: 44"])
    | st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1),
    min_size=1,
    max_size=8,
)


@given(LINES, st.lists(st.integers(-2, 10), max_size=5), st.integers(-1, 6))
def test_a_reply_is_refused_or_its_quotes_are_the_unmasked_lines_that_it_names(lines, named, score):
    request = Request(CRITERIA, mask(lines, name="Ada Okafor", email="ada@example.org"))
    reply = json.dumps({"python": {"lines": named, "score": score, "quote": "Invented"}})
    is_valid = 0 <= score <= 5 and all(0 < n <= len(lines) for n in named) and (named or not score)

    try:
        (found,) = quoted(CRITERIA, request.read_reply(reply), lines)
    except Failure:
        assert not is_valid
    else:
        assert is_valid
        assert found.quotes == [lines[n - 1] for n in list(dict.fromkeys(named))[:3]]
        assert len(request.prompt.messages[0].texts[0].splitlines()) == len(lines)
