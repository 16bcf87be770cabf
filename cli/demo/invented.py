"""The demo's applicants. All are invented."""

from dataclasses import dataclass, field

from shortlist.engine.text import fold

# For each criterion, a weak claim and then the lines that make it a strong one.
_EVIDENCE = {
    "python": [
        "Wrote internal tools in Python.",
        "Built and ran Django and FastAPI services used by 40,000 customers a day.",
    ],
    "web": [
        "Kept the company site's HTML and CSS in order.",
        "Delivered a booking product in TypeScript and React, with its public API.",
    ],
    "data": [
        "Wrote monthly reports in SQL.",
        "Redesigned the PostgreSQL schema, which cut checkout time from 900 ms to 120 ms.",
    ],
    "delivery": [
        "Added tests to the billing code.",
        "Moved the team to Docker and continuous integration; we now deploy daily.",
    ],
    "ownership": [
        "Presented our work at the quarterly review.",
        "Led four developers through a migration, and mentored two juniors.",
    ],
    "security": [
        "Fixed the findings of a security audit.",
        "Introduced threat modelling and single sign-on with OAuth.",
    ],
}
_QUALIFIED: dict[str, object] = {"right_to_work": True, "years": 5, "salary": 58_000}

ADVERT = {
    "description": (
        "Harbour Studio designs, builds and looks after web services for a dozen clients.\n\n"
        "## What you will do\n"
        "- Build services in **Python**, from the first sketch to production\n"
        "- Keep their data quick and correct\n"
        "- Show your work to the people who asked for it"
    ),
    "location": "Bristol",
    "country": "GB",
    "workplace": "hybrid",
    "pay": {"min": 50_000, "max": 62_000, "currency": "GBP"},
}
SECURITY = {
    "key": "security",
    "title": "Security",
    "keywords": ["security", "threat", "oauth", "encryption"],
    "levels": {"1": "Listed only", "3": "Fixed real weaknesses", "5": "Set a team's practice"},
}


@dataclass(frozen=True)
class Applicant:
    name: str
    strengths: str  # A digit for each criterion: how many of its lines the CV has.
    books: bool = False
    answers: dict[str, object] = field(default_factory=dict)

    @property
    def email(self) -> str:
        return f"{fold(self.name).split()[0]}@example.org"

    @property
    def form(self) -> dict[str, object]:
        return _QUALIFIED | self.answers

    @property
    def cv(self) -> tuple[str, bytes]:
        if not self.strengths:
            return "cv.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1024)
        chosen = zip(_EVIDENCE.values(), self.strengths, strict=True)
        lines = [f"- {line}" for lines, count in chosen for line in lines[: int(count)]]
        heading = [
            self.name,
            self.email,
            "",
            "Experience",
            "Developer, Northgate Systems, 2021–2026",
        ]
        return "cv.txt", "\n".join([*heading, *lines]).encode()


BEFORE_THE_CHANGE = [
    Applicant("Amara Okafor", "222222", books=True),
    Applicant("Zoë Lindqvist", "222212"),
    Applicant("Tomás Ferreira", "221112", books=True),
    Applicant("Priya Raman", "212210"),
    Applicant("Dan Whitlock", "110000"),
    Applicant("Mei Tanaka", "222222", answers={"salary": 95_000}),
]
AFTER_THE_CHANGE = [
    Applicant("Yusuf Demir", "222122", books=True),
    Applicant("Hannah Weiss", "222221"),
    Applicant("Kofi Mensah", "100101"),
    Applicant("Elena Petrova", "", books=True),
]
LEFT_WAITING = [
    Applicant("Noor Haddad", "222221"),
    Applicant("Liam Gallagher-Reid", "221210"),
    Applicant("Sofia Marchetti", "122112"),
    Applicant("Arjun Mehta", "110010"),
    Applicant("Grace Adeyemi", "212201", answers={"years": 1}),
    Applicant("Oskar Nowak", ""),
]
