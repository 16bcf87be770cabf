"""Runs the job search's part of `make faults`. It exits 1 if a promise was broken."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from faults.seeking import campaign, checker


def main(
    applications: int = 300,
    kills: int = 60,
    seed: int = 1,
    sqlite: Annotated[bool, typer.Option("--sqlite", help="Instead of PostgreSQL.")] = False,
    claim: Annotated[bool, typer.Option(help="Off, the checker must find duplicates.")] = True,
):
    folder = Path(tempfile.mkdtemp(prefix="shortlist-faults-"))
    print(f"Logs are in {folder}", flush=True)
    plan = campaign.Plan(applications, kills, seed, sqlite=sqlite, claim=claim)
    evidence, counts = campaign.run(plan, folder, say=lambda line: print(line, flush=True))
    broken = checker.check(evidence)
    for rule, about in broken:
        print(f"{rule}: {about}")
    found = {rule: sum(each == rule for each, _ in broken) for rule in checker.RULES}
    print(json.dumps({"broken": found, **counts}, indent=2))
    if broken:
        raise typer.Exit(1)
    shutil.rmtree(folder)


typer.run(main)
