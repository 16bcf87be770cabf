"""Brings the catalogues up to date with the sentences in the source, or checks them.

The files are sorted and hold no line numbers or dates, so that two branches merge cleanly.
"""

import argparse
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from babel import UnknownLocaleError
from babel.dates import format_datetime
from babel.messages import Catalog, Message, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file

from shortlist.engine.language import languages

ROOT = Path(__file__).parents[1]
_PACKAGES = ("api", "shortlist")
_KEYWORDS = DEFAULT_KEYWORDS | {"translatable": None}
_JINJA = "jinja2.ext:babel_extract"
_METHODS = {".py": "python", ".html": _JINJA, ".txt": _JINJA}
_MAY_HAVE_ONE = re.compile(r"\b_\(|gettext\(|translatable|\{%-? trans\b")
# Pages do not escape a translation, so a stray quote or bracket could break their HTML.
_KEPT_AS_THEY_ARE = re.compile(r'%\(\w+\)s|%%?|<[^<>]*>|["<>\n]')


def extracted() -> Catalog:
    template = Catalog()
    for path in sorted(path for name in _PACKAGES for path in (ROOT / name).rglob("*")):
        if path.suffix in _METHODS and _MAY_HAVE_ONE.search(path.read_text("utf-8")):
            found = extract_from_file(
                _METHODS[path.suffix], path, _KEYWORDS, ["Translators:"], {"silent": "false"}, True
            )
            for _, text, comments, context in found:
                template.add(text, auto_comments=comments, context=context)
    return template


def updated(path: Path, template: Catalog) -> Catalog:
    """The file's translations, with a blank for each new sentence and none for those now gone."""
    catalogue = Catalog(languages.locale(path.stem))
    if path.exists():
        with path.open("rb") as file:
            catalogue = pofile.read_po(file, abort_invalid=True)
    # A copy, since Babel would share each new message among the catalogues.
    catalogue.update(deepcopy(template), no_fuzzy_matching=True)
    return catalogue


def written(catalogue: Catalog) -> str:
    header = {
        "Language": catalogue.locale_identifier,
        "Content-Type": "text/plain; charset=utf-8",
        "Plural-Forms": catalogue.plural_forms,
    }
    lines = ['msgid ""', 'msgstr ""', *(f'"{name}: {value}\\n"' for name, value in header.items())]
    body = io.BytesIO()
    pofile.write_po(
        body,
        catalogue,
        0,
        no_location=True,
        omit_header=True,
        sort_output=True,
        ignore_obsolete=True,
    )
    return "\n".join(lines) + "\n\n" + body.getvalue().decode().rstrip() + "\n"


def problems(path: Path, template: Catalog) -> Iterator[str]:
    catalogue = updated(path, template)
    for message in catalogue:
        if message.id and (problem := _problem(message)):
            yield f"{path.name}: {problem}: {message.id!r}"
    if written(catalogue) != path.read_text("utf-8"):
        yield f"{path.name} is out of date or out of order. Run `make translations`."


def _problem(message: Message) -> str | None:
    english = message.id if isinstance(message.id, str) else message.id[-1]
    forms = [message.string] if isinstance(message.string, str) else message.string or [""]
    if not all(form.strip() for form in forms) or message.fuzzy:
        return "not translated"
    # A form for one number, such as "one role", need not show that number.
    optional = Counter(["%(num)s"] if message.pluralizable else [])
    wanted = Counter(_KEPT_AS_THEY_ARE.findall(english)) - optional
    if any(Counter(_KEPT_AS_THEY_ARE.findall(form)) - optional != wanted for form in forms):
        return "its placeholders, tags or straight quotes differ from the English"
    if message.context == "date pattern":
        try:
            format_datetime(datetime.now(ZoneInfo("UTC")), forms[0], locale="en")
        except (KeyError, ValueError, NotImplementedError):
            return "not a date pattern"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("new", nargs="*", help="The code of a language to add, like it or pt-BR.")
    parser.add_argument("--check", action="store_true", help="Change nothing.")
    parser.add_argument("--folder", type=Path, default=languages.CATALOGUES)
    options, template = parser.parse_args(), extracted()
    for code in options.new:
        try:
            languages.locale(code)
        except (ValueError, UnknownLocaleError):
            parser.error(f"{code} is not the code of a language, like it or pt-BR.")
    new = (options.folder / f"{code}.po" for code in options.new)
    paths = sorted({*options.folder.glob("*.po"), *new})
    for path in () if options.check else paths:
        path.write_text(written(updated(path, template)), "utf-8")
    found = [problem for path in paths for problem in problems(path, template)]
    print(
        "\n".join(found) or f"{len(template)} messages are translated in {len(paths)} catalogues."
    )
    sys.exit(bool(found) and options.check)


if __name__ == "__main__":
    main()
