"""`shortlist reviewer`: the named people who decide."""

import asyncio
from typing import Annotated

import typer

from cli import wiring
from cli.output import AsJson, instant, say, say_json, table
from shortlist.engine import reviewers, tokens
from shortlist.engine.errors import Refused
from shortlist.engine.reviewers import Kind, Reviewer
from shortlist.hiring.interviews import leaving
from shortlist.hiring.team import members

app = typer.Typer(help="Add people, set what they see, and remove them.", no_args_is_help=True)

Roles = Annotated[
    list[str] | None,
    typer.Option("--role", metavar="SLUG", help="A role that they see. Repeat it for several."),
]
Interviewer = Annotated[
    bool, typer.Option("--interviewer", help="They read and leave notes there, and do not decide.")
]


@app.command()
def add(
    name: str,
    email: str,
    as_json: AsJson = False,
    roles: Roles = None,
    interviewer: Interviewer = False,
) -> None:
    """Add someone, and print their sign-in link and API token. With no --role they are an owner."""
    with wiring.writing() as tx:
        reviewer, token = members.add(tx, name, email, _kind(roles, interviewer), roles or ())
        link = reviewers.sign_in_link(tx, reviewer)
    _show(reviewer, token, link, as_json)


@app.command("set")
def set_(
    email: str,
    roles: Roles = None,
    interviewer: Interviewer = False,
    owner: Annotated[bool, typer.Option("--owner", help="They see and do everything.")] = False,
) -> None:
    """Replace someone's kind and roles. It applies at once, even if they are signed in."""
    if owner == bool(roles or interviewer):
        raise Refused("Give either --owner, or each of their roles with --role.")
    with wiring.writing() as tx:
        reviewer, more = leaving.change(tx, email, _kind(roles, interviewer), roles or ())
    say(" ".join([f"{reviewer.name} is now {members.in_words(reviewer)}.", *more]))


@app.command()
def calendar(
    email: str,
    url: Annotated[str | None, typer.Argument(help="Leave it out to see how things stand.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Forget their calendar.")] = False,
) -> None:
    """Give the private iCalendar address from which a host's busy times are read."""
    from shortlist.hiring.calendars import busy_cache, reading

    if url is not None and remove:
        raise Refused("Give either an address or --remove.")
    with wiring.database() as database:
        with database.write() as tx:
            host = reviewers.by_address(tx, email)
            if remove:
                busy_cache.disconnect(tx, host.id)
            kept = busy_cache.of(tx, host.id)
        if url is not None:
            # Whoever can run this command can already reach this machine's network.
            kept = asyncio.run(reading.connect(database, host, url, may_be_private=True))
    if kept is None:
        say(f"Shortlist has no calendar for {host.name}.")
        return
    say(f"The calendar of {host.name}, at {kept.site}, was read at {instant(kept.read_at)}.")
    say(f"Stretches of busy time: {len(kept.busy)}.")
    if kept.problem:
        say(f"Readings have failed since, so that copy is used. {kept.problem}")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the reviewers."""
    with wiring.reading() as tx:
        found = reviewers.present(tx)
    if as_json:
        say_json(
            [
                one.model_dump(include={"id", "name", "email", "added_at", "kind", "roles"})
                for one in found
            ]
        )
    else:
        table(
            ["Name", "Address", "Kind", "Roles", "Added"],
            [
                (r.name, r.email, r.kind, ", ".join(r.roles) or "all", instant(r.added_at))
                for r in found
            ],
        )


@app.command()
def link(email: str) -> None:
    """Print a sign-in link. It works once, for 30 minutes."""
    with wiring.writing() as tx:
        made = reviewers.sign_in_link(tx, reviewers.by_address(tx, email))
    say(made)


@app.command()
def token(
    email: str,
    as_json: AsJson = False,
    name: Annotated[
        str | None, typer.Option(help="Make a further token with this name, for one program.")
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="The named token can change nothing.")
    ] = False,
    assistant: Annotated[
        bool, typer.Option("--assistant", help="The named token opens only /mcp.")
    ] = False,
    revoke: Annotated[
        str | None, typer.Option(metavar="NAME", help="End this named token, and no other.")
    ] = None,
    list_: Annotated[bool, typer.Option("--list", help="List their named tokens.")] = False,
) -> None:
    """Make, list or revoke named tokens. With no option, replace their own and sign them out."""
    if (name is not None) + (revoke is not None) + list_ > 1:
        raise Refused("Give only one of --name, --revoke and --list.")
    if (read_only or assistant) and name is None:
        raise Refused("Only a named token can be read-only or an assistant's. Add --name NAME.")
    if name is not None:
        _make_token(email, name, read_only, assistant, as_json)
    elif revoke is not None:
        _revoke_token(email, revoke, as_json)
    elif list_:
        _list_tokens(email, as_json)
    else:
        with wiring.writing() as tx:
            reviewer = reviewers.by_address(tx, email)
            token = reviewers.replace_token(reviewer)
            link = reviewers.sign_in_link(tx, reviewer)
        _show(reviewer, token, link, as_json)


@app.command()
def remove(email: str) -> None:
    """End a reviewer's access. Their verdicts keep their name."""
    with wiring.writing() as tx:
        reviewer, more = leaving.remove(tx, email)
    say(" ".join([f"Removed {reviewer.name}.", *more]))


def _make_token(email: str, name: str, read_only: bool, assistant: bool, as_json: bool) -> None:
    with wiring.writing() as tx:
        reviewer = reviewers.by_address(tx, email)
        token = tokens.make(tx, reviewer.id, name, read_only=read_only, assistant=assistant)
    if as_json:
        say_json({"name": name.strip(), "read_only": read_only, "token": token})
    elif assistant:
        say(f"This token opens only /mcp, for {reviewer.name}. It is shown only now:")
        say(token)
    else:
        what = "reads what {} may read" if read_only else "can do all that {} can"
        say(f"This token {what.format(reviewer.name)}. It is shown only now:")
        say(token)


def _revoke_token(email: str, name: str, as_json: bool) -> None:
    with wiring.writing() as tx:
        tx.delete(token := tokens.named(tx, reviewers.by_address(tx, email).id, name))
    if as_json:
        say_json({"revoked": token.name})
    else:
        say(f"The token “{token.name}” no longer works.")


def _list_tokens(email: str, as_json: bool) -> None:
    with wiring.reading() as tx:
        found = tokens.of(tx, reviewers.by_address(tx, email).id)
    if as_json:
        say_json([one.model_dump(include={"name", "read_only", "made_at"}) for one in found])
    else:
        rows = [(t.name, "yes" if t.read_only else "no", instant(t.made_at)) for t in found]
        table(["Name", "Read-only", "Made"], rows)


def _kind(roles: list[str] | None, interviewer: bool) -> Kind:
    return Kind.INTERVIEWER if interviewer else Kind.REVIEWER if roles else Kind.OWNER


def _show(reviewer: Reviewer, token: str, link: str, as_json: bool) -> None:
    if as_json:
        known = reviewer.model_dump(include={"id", "name", "email", "kind", "roles"})
        say_json(known | {"token": token, "sign_in_link": link})
    else:
        say(f"{reviewer.name} <{reviewer.email}> is {members.in_words(reviewer)}.")
        say(f"Sign in (once, within 30 minutes): {link}")
        say(f"API token (shown only now):        {token}")
