"""The `shortlist` command."""

import os
from io import StringIO
from pathlib import Path

from cli.menu import Sections, menu
from shortlist.engine import private
from shortlist.engine.errors import Refused

COMMANDS: Sections = {
    "Run": {
        "demo": ("cli.demo.command:demo", "Play a whole role in a minute, with no key."),
        "serve": ("cli.running:serve", "Run the pages, the API and a worker together."),
        "api": ("cli.running:api", "Run only the pages and the API."),
        "worker": ("cli.running:worker", "Run only a worker."),
    },
    "Set up": {
        "setup": ("cli.setup:setup", "Put Shortlist on this server, with HTTPS and backups."),
        "role": ("cli.roles:app", "Create, change and close roles."),
        "reviewer": ("cli.reviewers:app", "Add, list and remove the people on your team."),
        "import": ("cli.importing:import_", "Add applicants from a sheet, CVs, a ZIP or a mail."),
        "read": ("cli.read:read", "Show the text that a CV yields."),
        "try": ("cli.trial:try_", "Score CVs against a role file, and store nothing."),
        "exam": ("cli.exam:exam", "Check that the model scores well enough to propose."),
    },
    "Review": {
        "queue": ("cli.queue:queue", "List who waits for a verdict."),
        "verdict": ("cli.reviewing:verdict", "Decide on an applicant."),
        "undo": ("cli.reviewing:undo", "Take back a verdict whose mail has not gone."),
        "retry": ("cli.reviewing:retry", "Try again the scoring or the mail that gave up."),
        "ask": ("cli.asking:ask", "Ask about a role's applicants in plain words."),
        "mcp": ("cli.mcp:mcp", "Let your own assistant look and propose, over MCP."),
    },
    "Operate": {
        "find": ("cli.find:find", "Show all that has happened to one applicant."),
        "status": ("cli.operating:status", "Show what is waiting, and whether a worker is up."),
        "resume": ("cli.operating:resume", "Go on with work that a fault has stopped."),
        "doctor": ("cli.doctor:doctor", "Check everything that a real role needs."),
        "mail": ("cli.mail:app", "Take in mail that was sent to you."),
        "backup": ("cli.backup:backup", "Write the database to one file."),
        "restore": ("cli.backup:restore", "Replace the database with a backup."),
        "adopt-key": ("cli.backup:adopt_key", "Make a shared database expect this secret key."),
    },
    "Privacy": {
        "erase": ("cli.privacy:erase", "Erase an application or a person, for good."),
        "export": ("cli.privacy:export", "Write everything stored on one person to a ZIP."),
        "hold": ("cli.privacy:hold", "Keep an application past its erasure date."),
        "holds": ("cli.privacy:holds", "List the applications that are kept that way."),
        "receipts": ("cli.privacy:receipts", "List the receipts for erasures."),
    },
    "The other side": {
        "seek": ("cli.seek.main:app", "Search for a job, and apply once you approve."),
    },
}
app = menu(COMMANDS)


@app.callback()
def shortlist() -> None:
    """A recruiting screen in which everyone hears within three days."""


def main() -> None:
    # Whatever a command writes, such as an export or a CV, is its owner's alone.
    os.umask(private.UMASK)
    try:
        load_env(Path(".env"))
        app(prog_name="shortlist")
    except Exception as error:
        # Imported here, so that a command which succeeds starts without it.
        from cli.failures import exit_with

        exit_with(error)


def load_env(file: Path) -> None:
    """A line that was skipped would leave its setting's default in force."""
    try:
        text = file.read_text("utf-8-sig")
    except (FileNotFoundError, IsADirectoryError):
        return
    except (UnicodeDecodeError, PermissionError):
        raise Refused(
            "Cannot read .env. Check that you may, and that it is saved as UTF-8."
        ) from None

    from dotenv import load_dotenv
    from dotenv.parser import parse_stream

    for line in parse_stream(StringIO(text)):
        if line.error:
            number = line.original.line + line.original.string.rstrip().count("\n")
            raise Refused(
                f"Line {number} of .env cannot be read. Write NAME=value, with quotes around the "
                "whole value or none of it."
            )
    load_dotenv(stream=StringIO(text), interpolate=False)
