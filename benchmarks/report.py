"""One line of the results."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Figure:
    what: str
    measured: str
    value: float
    """A ratio, unless it has a `unit`."""
    at_most: float | None = None
    at_least: float | None = None
    unit: str = "×"

    def __str__(self) -> str:
        target, met = "", True
        if self.at_most is not None:
            target, met = f"≤ {self.at_most:g}{self.unit}", self.value <= self.at_most
        if self.at_least is not None:
            target, met = f"≥ {self.at_least:g}{self.unit}", self.value >= self.at_least
        value = f"{self.value:.2f}" if self.value < 10 else f"{self.value:,.0f}"
        return f"| {self.what} | {self.measured} | {value}{self.unit} | {target}{'' if met else ', missed'} |"


HEADER = "| | Measured | Result | Target |\n|---|---|---|---|"
