"""A list of commands, each of which is loaded only when it is run.

Loading them all takes over a second, which `--help` and every quick command would pay.
"""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

# By heading and then by name: the function or `Typer` as "module:name", and what it is for.
Sections = Mapping[str, Mapping[str, tuple[str, str]]]


def menu(sections: Sections) -> typer.Typer:
    homes = {name: home for section in sections.values() for name, (home, _) in section.items()}

    class Menu(TyperGroup):
        def list_commands(self, ctx: Any) -> list[str]:
            return list(homes)

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            if cmd_name in homes:
                return _load(cmd_name, homes[cmd_name])
            # Typer looks among these names for one to suggest.
            self.commands = dict.fromkeys(homes, self)
            return None

        def format_commands(self, ctx: Any, formatter: Any) -> None:
            width = max(map(len, homes))
            for heading, section in sections.items():
                with formatter.section(heading):
                    formatter.write_dl([(n.ljust(width), what) for n, (_, what) in section.items()])

    return typer.Typer(
        cls=Menu,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        # They would print the values of variables, and so names and CVs.
        pretty_exceptions_enable=False,
    )


def _load(name: str, home: str) -> Any:
    holder, found = typer.Typer(rich_markup_mode=None), resolve_name(home)
    if isinstance(found, typer.Typer):
        holder.add_typer(found, name=name)
    else:
        holder.command(name)(found)
    return get_group(holder).commands[name]
