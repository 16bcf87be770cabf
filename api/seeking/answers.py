"""Serves the Answers page, which asks once for what every form wants."""

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Form, Posted
from api.engine.pages.render import go, if_refused, render
from shortlist.engine.errors import Invalid
from shortlist.seeking.pursuits import proposing, saved_answers
from shortlist.seeking.search import rows

router = session.reviewer_router()


@router.get("/app/answers")
def answers_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        search, sheet = rows.search(tx), saved_answers.sheet(tx)
    return render(request, "answers.html", sheet=sheet, documents=search.file.documents)


@router.post("/app/answers")
def save_answers(request: Request, store: Store, form: Posted) -> Response:
    """Only what was changed is saved, so that an old page undoes nothing."""
    if_refused(request, lambda: answers_page(request, store))
    typed = {
        f"answer.{question}": (question, text)
        for question, text in form.under("answer").items()
        if _has_changed(form, f"answer.{question}")
    }
    if form.text("country").strip() or form.text("may_work") or form.text("sponsorship"):
        asked = saved_answers.legal_questions_for(form.text("country"))
        for field, question in zip(("may_work", "sponsorship"), asked, strict=True):
            typed |= {field: (question, form.text(field))} if form.text(field) else {}
    if form.text("question").strip() or form.text("new").strip():
        if empty := [field for field in ("question", "new") if not form.text(field).strip()]:
            raise Invalid({empty[0]: "Give both the question and its answer."})
        typed["question"] = form.text("question"), form.text("new")
    name = "documents.paragraph"
    paragraph = form.text(name) if _has_changed(form, name) else None
    if not (typed or form.text("forget")) and paragraph is None:
        return go(request, "/app/answers", "Nothing had changed.")
    with store.write() as tx:
        proposing.change_answers(tx, typed, paragraph)
        if id := form.text("forget"):
            proposing.forget_answer(tx, id)
    return go(request, "/app/answers", "That answer is no longer saved." if id else "Saved.")


def _has_changed(form: Form, name: str) -> bool:
    return form.text(name).split() != form.text(f"was.{name}").split()
