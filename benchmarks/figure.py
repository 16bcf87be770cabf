"""One measured value, beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    target: float
    detail: str = ""
    at_least: bool = False

    @property
    def is_met(self) -> bool:
        return self.value >= self.target if self.at_least else self.value <= self.target

    @property
    def line(self) -> str:
        target = f"{'≥' if self.at_least else '≤'} {self.target:g}"
        verdict = "met" if self.is_met else "MISSED"
        return f"{self.what:52}{round(self.value, 2):8g}  {target:8} {verdict:7}{self.detail}"
