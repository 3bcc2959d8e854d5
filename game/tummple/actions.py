"""What can be done in tummple!, and the text form of each action."""

import math
import re
from dataclasses import dataclass

from game.core.errors import Refused
from game.core.words import shortened
from game.tummple.die import Shape

# Far beyond any structure, and small enough that sums of such figures stay exact to a micron.
LARGEST_FIGURE = 1e6


@dataclass(frozen=True)
class ChooseFirstPlayer:
    def __str__(self) -> str:
        return "choose the first player"


@dataclass(frozen=True)
class RollDie:
    def __str__(self) -> str:
        return "roll"


@dataclass(frozen=True)
class Spot:
    """Where the centre of a base piece lies. Its heading is anticlockwise from the x axis."""

    x_mm: float
    y_mm: float
    heading_deg: float = 0.0

    def __str__(self) -> str:
        return f"{_text(self.x_mm)},{_text(self.y_mm)}{_heading_text(self.heading_deg)}"


@dataclass(frozen=True)
class ArrangeBase:
    first: Spot
    second: Spot

    def __str__(self) -> str:
        return f"base at {self.first} and {self.second}"


@dataclass(frozen=True)
class Place:
    """Sets a piece down, centred over x and y, on the faces that are about `height_mm` high."""

    shape: Shape
    x_mm: float
    y_mm: float
    height_mm: float
    heading_deg: float = 0.0

    def __str__(self) -> str:
        at = ",".join(map(_text, (self.x_mm, self.y_mm, self.height_mm)))
        return f"{self.shape} at {at}{_heading_text(self.heading_deg)}"


Action = ChooseFirstPlayer | ArrangeBase | RollDie | Place

_NUMBER = r"([-+]?[0-9]{1,20}(?:\.[0-9]{1,30})?(?:e[-+]?[0-9]{1,3})?)"
_HEADING = rf"(?: turned {_NUMBER})?"
_SPOT = rf"{_NUMBER},{_NUMBER}{_HEADING}"
_ARRANGE_BASE = re.compile(rf"base at {_SPOT} and {_SPOT}")
_PLACE = re.compile(rf"({'|'.join(Shape)}) at {_NUMBER},{_NUMBER},{_NUMBER}{_HEADING}")


def parse_action(text: str) -> Action:
    words = " ".join(text.lower().split()).replace(", ", ",")
    for step in (ChooseFirstPlayer(), RollDie()):
        if words == str(step):
            return step
    if found := _ARRANGE_BASE.fullmatch(words):
        figures = _figures(*found.groups("0"))
        return ArrangeBase(Spot(*figures[:3]), Spot(*figures[3:]))
    if found := _PLACE.fullmatch(words):
        shape, *numbers = found.groups("0")
        return Place(Shape(shape), *_figures(*numbers))
    raise Refused("not-an-action", f"{shortened(text)!r} is not an action of tummple!.")


def check_figures(*figures: float) -> None:
    if not all(math.isfinite(figure) and abs(figure) <= LARGEST_FIGURE for figure in figures):
        reason = f"Positions and headings are numbers within ±{LARGEST_FIGURE:,.0f}."
        raise Refused("not-an-action", reason)


def _figures(*numbers: str) -> list[float]:
    figures = [float(number) for number in numbers]
    check_figures(*figures)
    return figures


def _text(figure: float) -> str:
    # Adding zero turns -0.0 into 0.0.
    return repr(float(figure) + 0.0).removesuffix(".0")


def _heading_text(heading_deg: float) -> str:
    return f" turned {_text(heading_deg)}" if heading_deg else ""
