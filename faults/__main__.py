"""`make faults`. Exits 1 if a promise was broken, and then keeps the logs."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from faults import campaign, checker


def main(
    applicants: int = 1000,
    kills: int = 100,
    seed: int = 1,
    sqlite: Annotated[bool, typer.Option("--sqlite", help="Instead of PostgreSQL.")] = False,
    claim: Annotated[bool, typer.Option(help="Off, the checker must find duplicates.")] = True,
):
    folder = Path(tempfile.mkdtemp(prefix="shortlist-faults-"))
    print(f"Logs are in {folder}", flush=True)
    plan = campaign.Plan(applicants, kills, seed, sqlite=sqlite, claim=claim)
    evidence, counts = campaign.run(plan, folder, say=lambda line: print(line, flush=True))
    broken = checker.check(evidence)
    for finding in broken:
        print(f"{finding.rule}: {finding.about}")
    found = {rule: sum(finding.rule == rule for finding in broken) for rule in checker.RULES}
    print(json.dumps({"broken": found, **counts, **checker.figures(evidence)}, indent=2))
    if broken:
        raise typer.Exit(1)
    shutil.rmtree(folder)


typer.run(main)
