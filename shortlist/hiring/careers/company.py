"""The company's name, look, links and language. They are set once, for every role."""

import hashlib
import io
import re
from collections import Counter
from collections.abc import Mapping
from math import ceil
from typing import TYPE_CHECKING, Annotated, Any, cast

from pydantic import AfterValidator, Field, StringConstraints, ValidationError
from sqlalchemy.orm import defer
from sqlmodel import col, select

from shortlist.engine.errors import Invalid, NotFound, Stale, TooLarge, explain
from shortlist.engine.language import languages
from shortlist.engine.mail.message import Letterhead
from shortlist.engine.section import Section
from shortlist.engine.store.database import Tx
from shortlist.engine.text import Prose, one_line, printable
from shortlist.engine.web.addresses import web_address
from shortlist.hiring.careers import colours
from shortlist.hiring.careers.tables import Company
from shortlist.hiring.roles.tables import Role

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MAX_LOGO_BYTES = 5 * 2**20
LOGO_TOO_LARGE = f"This is over {MAX_LOGO_BYTES // 2**20} MB. Choose a smaller one."
# A small file can hold a great many pixels, and each takes four bytes once it is opened.
_MOST_PIXELS, _LONGEST_SIDE = 9_000_000, 10_000
_MOST_PIXELS_IN_WEBP = 3_000_000  # Its decoder keeps several copies of them.
_TOO_MANY_PIXELS = (
    f"This is over {_MOST_PIXELS // 10**6} million pixels ({_MOST_PIXELS_IN_WEBP // 10**6} million "
    f"for WebP), or over {_LONGEST_SIDE:,} on a side. Save it smaller: 1,000 across is plenty."
)
_DRAWN_WITHIN = (640, 320)
_NOT_A_LOGO = "This is not a picture that we can read. Save the logo as PNG, JPEG or WebP."


def _site(typed: str) -> str:
    return typed and web_address(typed, allow_spaces=False)


def _notice(typed: str) -> str:
    """One word can only be meant as a link."""
    if blank := re.search(r"\[\[[^][]{1,200}]]", typed):
        raise ValueError(f"Replace {blank[0]} with your own words.")
    return typed if re.search(r"\s", typed) else _site(typed)


def _language(typed: str) -> str:
    if (code := languages.spelled(typed)) not in ("", *languages.codes()):
        raise ValueError(languages.unknown())
    return code


Link = Annotated[
    str, StringConstraints(max_length=500), AfterValidator(one_line), AfterValidator(_site)
]


class Details(Section):
    """Each may be empty."""

    name: Annotated[str, StringConstraints(max_length=120), AfterValidator(one_line)] = ""
    colour: Annotated[str, AfterValidator(lambda c: c.strip() and colours.read_colour(c))] = ""
    site: Link = ""
    imprint: Link = Field(default="", description="A link to the legal notice on its site.")
    about: Prose = Field(default="", description="“About us”, in Markdown.")
    language: Annotated[str, AfterValidator(_language)] = Field(
        default="", description="Of the list of jobs. Empty for that of most roles."
    )
    privacy_notice: Annotated[
        str,
        StringConstraints(max_length=50_000),
        AfterValidator(printable),
        AfterValidator(_notice),
    ] = Field(default="", description="A link to it, or its text in Markdown.")


class Look(Details):
    logo_path: str = Field(default="", description="Under the public URL. Empty with no logo.")

    @property
    def has_own_notice(self) -> bool:
        return re.search(r"\s", self.privacy_notice) is not None

    @property
    def notice_link(self) -> str:
        return "/privacy-notice" if self.has_own_notice else self.privacy_notice

    def notice_url(self, public_url: str) -> str:
        return (public_url if self.has_own_notice else "") + self.notice_link

    @property
    def version(self) -> str:
        details = self.model_dump_json(exclude={"logo_path"})
        return hashlib.sha256(details.encode()).hexdigest()[:16]


_WITHOUT_LOGO = select(Company).options(defer(cast(Any, Company.logo)))


def look(tx: Tx) -> Look:
    row = tx.exec(_WITHOUT_LOGO).one()
    logo_path = row.logo_version and f"/logo.png?v={row.logo_version}"
    details = {name: getattr(row, name) for name in Details.model_fields}
    return Look.model_construct(**details, logo_path=logo_path)


def language(tx: Tx) -> str:
    return languages_in_use(tx)[0]


def languages_in_use(tx: Tx) -> list[str]:
    """The company's own first, and then the roles'. Those on the list of jobs count most."""
    roles = tx.exec(select(Role).order_by(col(Role.created_at))).all()
    listed = Counter(
        role.file.language for role in roles if role.file.listed and not role.closed_at
    )
    every = Counter(role.file.language for role in roles)
    by_use = sorted(every, key=lambda code: (-listed[code], -every[code]))
    own = tx.exec(select(Company.language)).one()
    return list(dict.fromkeys(filter(None, [own, *by_use]))) or [languages.ENGLISH]


def change(tx: Tx, fields: Mapping[str, object], *, based_on: str | None = None) -> None:
    """`based_on` is the version that its author saw."""
    try:
        details = Details.model_validate(fields)
    except ValidationError as error:
        raise explain(error.errors(), {"": list(Details.model_fields)}) from None
    row = tx.get_one(Company, 1, with_for_update=True)
    differs = any(getattr(row, name) != value for name, value in details)
    if differs and based_on not in (None, look(tx).version):
        raise Stale(
            "These details were changed elsewhere since you opened them. What you typed is below. "
            "Saving it again replaces that change."
        )
    row.sqlmodel_update(details)


def set_logo(tx: Tx, png: bytes | None) -> None:
    """Takes what `drawn_logo` gives, or None to have no logo."""
    row = tx.get_one(Company, 1, with_for_update=True)
    row.logo, row.logo_version = png, hashlib.sha256(png).hexdigest()[:10] if png else ""


def logo(tx: Tx) -> bytes:
    if (png := tx.get_one(Company, 1).logo) is None:
        raise NotFound("There is no logo.")
    return png


def drawn_logo(data: bytes) -> bytes:
    """A new PNG of the picture's pixels, so that nothing else in the file is ever served."""
    # Imported here, since few processes ever need it.
    from PIL import Image, ImageOps

    if len(data) > MAX_LOGO_BYTES:
        raise TooLarge({"logo": LOGO_TOO_LARGE})
    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP", "GIF"]) as opened:
            most = _MOST_PIXELS_IN_WEBP if opened.format == "WEBP" else _MOST_PIXELS
            if opened.width * opened.height > most or max(opened.size) > _LONGEST_SIDE:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(_reduced(opened))
    except Image.DecompressionBombError:
        raise TooLarge({"logo": _TOO_MANY_PIXELS}) from None
    except (OSError, ValueError, SyntaxError):
        raise Invalid({"logo": _NOT_A_LOGO}) from None
    picture = picture.crop(picture.getbbox())
    picture.thumbnail(_DRAWN_WITHIN)
    picture.info.clear()
    picture.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _reduced(picture: "Picture") -> "Picture":
    """In RGBA, and not much larger than needed. It goes by strips, to make no full-size copy."""
    from PIL import Image

    width, height = picture.size
    factor = max(1, max(width, height) // (2 * _DRAWN_WITHIN[0]))
    small, step = Image.new("RGBA", (ceil(width / factor), ceil(height / factor))), 16 * factor
    for top in range(0, height, step):
        strip = picture.crop((0, top, width, min(top + step, height)))
        small.paste(strip.convert("RGBA").reduce(factor), (0, top // factor))
    small.info["exif"] = picture.getexif().tobytes()
    return small


def letterhead(tx: Tx) -> Letterhead:
    company, public_url = look(tx), tx.settings.public_url
    button = colours.shades(company.colour) if company.colour else None
    return Letterhead(
        name=company.name,
        logo_url=company.logo_path and public_url + company.logo_path,
        site=company.site,
        imprint_url=company.imprint,
        privacy_url=company.notice_url(public_url),
        button=(button.fill, button.on_fill, button.text) if button else Letterhead.button,
    )
