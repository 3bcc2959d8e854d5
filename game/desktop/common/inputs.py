"""What the player did, as plain values. Positions are in interface units."""

from dataclasses import dataclass
from typing import Literal

Button = Literal["left", "middle", "right"]


@dataclass(frozen=True)
class Hover:
    """The pointer moved over the table with no button down."""

    x: float
    y: float


@dataclass(frozen=True)
class Leave:
    """The pointer went over a panel or out of the window."""


@dataclass(frozen=True)
class Click:
    """A button went down and came up in one place. A drag is never also a click."""

    x: float
    y: float
    button: Button = "left"


@dataclass(frozen=True)
class Drag:
    x: float
    y: float
    dx: float
    dy: float
    start: tuple[float, float]
    button: Button = "left"
    shift: bool = False


@dataclass(frozen=True)
class Drop:
    """The button of a drag came up."""

    x: float
    y: float


@dataclass(frozen=True)
class Wheel:
    x: float
    y: float
    steps: int  # Positive is away from the player.
    shift: bool = False
    ctrl: bool = False


@dataclass(frozen=True)
class Key:
    name: str  # As Panda3D names it: "q", "arrow_left", "enter", "space", "escape".
    shift: bool = False
    ctrl: bool = False
    is_repeat: bool = False


@dataclass(frozen=True)
class Typed:
    text: str


Input = Hover | Leave | Click | Drag | Drop | Wheel | Key | Typed
