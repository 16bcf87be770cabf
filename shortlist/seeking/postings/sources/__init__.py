"""Lists the kinds of source. To add one, add a file here that ends with its `FORMAT`."""

from importlib import import_module
from pkgutil import iter_modules

from shortlist.seeking.postings.format import Format
from shortlist.seeking.postings.sources.page import FORMAT as PAGE

__all__ = ["FORMATS", "PAGE"]

_FOUND = [import_module(f"{__name__}.{module.name}").FORMAT for module in iter_modules(__path__)]
# Almost anything can pass for a page, so that kind is tried last.
FORMATS: dict[str, Format] = {f.name: f for f in sorted(_FOUND, key=lambda f: f is PAGE)}
