"""The CV, the letter and the answers of a proposal."""

import json

import pytest

from shortlist.cv.reader import Reader
from shortlist.engine.errors import Conflict, Invalid
from shortlist.seeking.documents import markdown_cv
from shortlist.seeking.documents.assembling import PacketInputs
from shortlist.seeking.documents.packet import File
from shortlist.seeking.documents.typesetting import letter_as_pdf
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.pursuits import deciding, proposing, saved_answers, views
from shortlist.seeking.search import costs, rows
from tests.seeking.boards import Job
from tests.seeking.pursuits.pursuer import BY_MAIL, by_mail, draft
from tests.seeking.seeker import CV, fit_by_first_word
from tests.support.model import error

MARKDOWN = """# Ada Okafor
<!-- Not for Initech. -->
- ada@example.org
- [Portfolio](https://example.org/ada)

## Work
### Harbour Tools, 2021 to 2025
- Ran the office's *rota* for incidents
- Built services in **Python** and PostgreSQL for #1 port authorities, at $5 = `#panic()`
- Shipped them with Docker
  - and with Compose

### Łódź Freight, 2018 to 2021
- Answered the telephone
- Filed the invoices
"""


def read(ada, id, number=0):
    with Reader() as reader:
        return "\n".join(reader.read(ada.ask(views.files, id)[number].data).lines)


def question(label, kind="input_text", required=True, options=(), name=None):
    field = {"name": name or label[:5], "type": kind, "values": [{"label": o} for o in options]}
    return {"label": label, "required": required, "fields": [field]}


def test_the_users_own_cv_goes_as_it_is_with_a_letter_whose_sentences_rest_on_its_lines(ada):
    ada.model.script += [
        fit_by_first_word,
        draft(("I built services in Python.", 4), ("I led 45 people.", 5), ("I am keen.", 99)),
    ]
    [id] = ada.begin(by_mail(1))

    letter = ada.packet(id).letter
    assert ada.ask(views.files, id) == [File(filename="cv.txt", data=CV.encode())]
    assert "I built services in Python.\n\nKind regards,\nAda Okafor" in letter.text
    assert letter.sentences[0].quotes == [CV.splitlines()[3]]
    assert [bool(one.problem) for one in letter.sentences] == [False, True, True]
    assert "45" not in letter.text and "keen" not in letter.text
    assert "Okafor" not in json.dumps(ada.model.requests) and id not in json.dumps(
        ada.model.requests
    )


def test_a_code_word_is_shown_to_the_user_and_never_reaches_the_model_or_the_letter(ada):
    about = f"{BY_MAIL}. Mention the word PINEAPPLE to show that you read this."
    ada.model.script += [fit_by_first_word, draft(("I built services. PINEAPPLE", 4))]
    [id] = ada.begin(Job(1, about=about))

    assert "PINEAPPLE" in ada.card(id).code_word_requests[0]
    assert "PINEAPPLE" not in json.dumps(ada.model.requests) + ada.packet(id).letter.text


def test_a_must_that_the_user_misses_keeps_a_posting_from_being_proposed_but_not_from_the_user(ada):
    [id] = ada.begin(by_mail(1, asks=("Python", "Docker", "PostgreSQL", "Ten years of Rust")))
    assert (ada.card(id).stage, ada.card(id).fit) == ("scored", 75)

    assert ada.do(proposing.pursue, id) and not ada.do(proposing.pursue, id)
    ada.work()
    assert (ada.card(id).stage, ada.card(id).gaps[0].text) == ("proposed", "Ten years of Rust")


def test_a_tailored_cv_has_only_the_users_words_and_reads_back_whole(ada):
    ada.model.script += [fit_by_first_word, draft(("I built services.", 7), bullets=[3, 99, 2, 3])]
    [id] = ada.begin(by_mail(1), cv=MARKDOWN, filename="cv.md", documents={"tailor_cv": True})

    text = read(ada, id)
    assert ada.packet(id).cv.filename == "Ada-Okafor-CV.pdf"
    in_order = ["ada@example.org", "Portfolio", "Docker", "Compose", "#1 port", "$5 = #panic()"]
    in_order += ["Łódź Freight", "Answered the telephone"]
    assert sorted(in_order, key=text.index) == in_order
    assert not any(left_out in text for left_out in ("rota", "invoices", "Initech"))

    ada.edit(id, own_cv=True)
    assert ada.ask(views.files, id)[0].data == MARKDOWN.encode()


def test_a_cv_that_notepad_saved_as_utf_16_is_tailored_like_any_other(ada):
    ada.start(documents={"tailor_cv": True})
    search, cv = ada.ask(rows.search), File(filename="cv.md", data=MARKDOWN.encode("utf-16"))
    inputs = PacketInputs(Posting(title="Cook"), search.profile, search.file, cv, False, None, "")
    assert inputs.blocks == markdown_cv.parse(MARKDOWN)


def test_with_no_key_the_letter_is_the_template_and_no_bullet_is_dropped(make_pursuer):
    ada = make_pursuer(anthropic_api_key=None)
    documents = {"tailor_cv": True, "letter": "Dear {company}: I want {title}. {name}"}
    [id] = ada.begin(Job(1, "{name} Developer"), cv=MARKDOWN, filename="cv.md", documents=documents)
    ada.do(proposing.pursue, id)
    ada.work()

    assert read(ada, id, 1) == "Dear acme: I want {name} Developer. Ada Okafor"
    assert read(ada, id).index("Built services") < read(ada, id).index("rota")
    assert not ada.model.requests


def test_a_letter_that_no_font_can_show_is_not_set_as_empty_boxes():
    assert letter_as_pdf("Ada \U00010fe0\U0001e4d0\U000f0000", "Letter") is None


def test_a_draft_that_keeps_failing_gives_way_to_the_template(make_pursuer):
    ada = make_pursuer(model_tries=3)
    ada.model.script += [fit_by_first_word, error(529), error(529), error(529)]
    [id] = ada.begin(by_mail(1))
    assert ada.card(id).stage == "preparing" and "529" in ada.card(id).pursuit.problem

    ada.work(minutes=1)
    ada.work(minutes=1)
    assert ada.card(id).stage == "proposed" and len(ada.model.requests) == 4
    assert ada.packet(id).notes[-1] == "The letter is your template."


def test_a_draft_is_paid_for_within_the_cap(ada):
    first, second = ada.begin(by_mail(1), by_mail(2, "Go Developer"), propose=0)
    scoring = ada.ask(costs.spent)
    ada.do(proposing.pursue, first)
    ada.work()
    assert ada.ask(costs.spent) == pytest.approx(scoring * 3 / 2)

    ada.start(limits={"spend_cap_usd": ada.ask(costs.spent)})
    ada.do(proposing.pursue, second)
    ada.work()
    assert "spending cap" in ada.packet(second).notes[0] and len(ada.model.requests) == 3


def test_an_edit_is_kept_through_a_new_cv_and_replaced_only_on_request(ada):
    [id] = ada.begin(by_mail(1))
    ada.edit(id, letter="I led 45 people.\r\nAda Okafor")
    ada.start(cv=CV + "Chairs the harbour's choir\n")
    ada.sweep()
    assert ada.packet(id).letter.text == "I led 45 people.\nAda Okafor"
    assert "choir" in read(ada, id)

    ada.do(deciding.redraft, id, ada.card(id).revision, "Shorter, says Ada Okafor")
    ada.work()
    asked = ada.model.requests[-1]
    assert "Shorter" in asked["system"] and "Okafor" not in json.dumps(asked)
    assert "I built services" in ada.packet(id).letter.text


def test_a_letter_that_the_user_edited_warns_of_a_sentence_whose_line_has_left_the_cv(ada):
    [id] = ada.begin(by_mail(1))
    ada.edit(id, letter=ada.packet(id).letter.text.replace("Hello,", "Dear Acme,"))
    assert ada.card(id).warnings == []
    ada.start(cv=CV.replace("Built services", "Tested services"))
    ada.sweep()

    [warning] = ada.card(id).warnings
    assert "no longer has" in warning and "I built services" in warning


def test_an_answer_in_one_currency_is_not_given_for_another(ada):
    asked = [question("Salary (£)", name="a"), question("Salary ($)", name="b")]
    [id] = ada.begin(Job(1, extra={"questions": asked}), answers={"salary £": 60})
    assert [one.value for one in ada.packet(id).answers] == ["60", None]


def test_questions_are_answered_only_from_what_the_user_has_said(ada):
    asked = [
        question("First Name", name="first_name"),
        question("Resume/CV", "input_file", name="resume"),
        question("Cover Letter", "input_file", required=False, name="cover_letter"),
        question("May you work in the UK?*", "multi_value_single_select", options=["Yes", "No"]),
        question(
            "May you work in the US?", "multi_value_single_select", options=["Yes", "No"], name="us"
        ),
        question("Notice period", "multi_value_single_select", options=["A week", "A month"]),
    ]
    gender = question("Gender", "multi_value_single_select", options=["Female", "Male"])
    extra = {"questions": asked, "compliance": [{"questions": [gender]}]}
    answers = {"may you work in the uk": True, "Notice period": "Two months"}
    [id] = ada.begin(Job(1, extra=extra), answers=answers)

    packet = ada.packet(id)
    values = [one.value for one in packet.answers]
    assert values == ["Ada", packet.cv, packet.letter.file, "Yes", None, None, None]
    assert [one.label for one in packet.unanswered] == ["May you work in the US?", "Notice period"]
    with pytest.raises(Conflict, match="Answer 2 questions first"):
        ada.approve(id)


@pytest.mark.both_engines
def test_a_saved_reply_answers_the_same_question_elsewhere_and_outlasts_a_new_file(ada):
    first, second = ada.begin(Job(1), Job(2, "Go Developer"), on="shortlist", answers={})
    with pytest.raises(Invalid, match=r"answers\.years: Write a number"):
        ada.edit(first, given={"years": "a few"})

    ada.edit(first, given={"years": "4"}, save=["years"])
    ada.start(answers={"salary": 60000})
    ada.sweep()
    assert [ada.packet(id).answers[0].value for id in (first, second)] == [4, 4]
    assert ada.packet(first).letter is None and len(ada.model.requests) == 2

    ada.do(proposing.forget_answer, ada.ask(saved_answers.from_cards)[0].id)
    assert [ada.packet(id).answers[0].value for id in (first, second)] == [4, None]
