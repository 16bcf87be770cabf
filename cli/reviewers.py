"""`shortlist reviewer`: the named people who decide."""

import typer

from cli import wiring
from cli.output import AsJson, instant, say, say_json, table
from shortlist.engine import reviewers
from shortlist.engine.reviewers import Reviewer

app = typer.Typer(help="Add, list and remove reviewers.", no_args_is_help=True)


@app.command()
def add(name: str, email: str, as_json: AsJson = False) -> None:
    """Add a reviewer, and print their sign-in link and API token."""
    with wiring.writing() as tx:
        reviewer, token = reviewers.add(tx, name, email)
        link = reviewers.sign_in_link(tx, reviewer)
    _show(reviewer, token, link, as_json)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the reviewers."""
    with wiring.reading() as tx:
        found = reviewers.present(tx)
    if as_json:
        say_json([one.model_dump(include={"id", "name", "email", "added_at"}) for one in found])
    else:
        table(["Name", "Address", "Added"], [(r.name, r.email, instant(r.added_at)) for r in found])


@app.command()
def link(email: str) -> None:
    """Print a sign-in link. It works once, for 30 minutes."""
    with wiring.reading() as tx:
        say(reviewers.sign_in_link(tx, reviewers.by_address(tx, email)))


@app.command()
def token(email: str, as_json: AsJson = False) -> None:
    """Replace a reviewer's API token, and sign them out everywhere."""
    with wiring.writing() as tx:
        reviewer = reviewers.by_address(tx, email)
        token = reviewers.replace_token(reviewer)
        link = reviewers.sign_in_link(tx, reviewer)
    _show(reviewer, token, link, as_json)


@app.command()
def remove(email: str) -> None:
    """End a reviewer's access. Their verdicts keep their name."""
    with wiring.writing() as tx:
        reviewer = reviewers.remove(tx, email)
    say(f"Removed {reviewer.name}.")


def _show(reviewer: Reviewer, token: str, link: str, as_json: bool) -> None:
    if as_json:
        known = reviewer.model_dump(include={"id", "name", "email"})
        say_json(known | {"token": token, "sign_in_link": link})
    else:
        say(f"{reviewer.name} <{reviewer.email}> is a reviewer.")
        say(f"Sign in (once, within 30 minutes): {link}")
        say(f"API token (shown only now):        {token}")
