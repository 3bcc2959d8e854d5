"""The twelve-sided die, and what each face asks for."""

from enum import StrEnum

from game.tummple.pieces import Kind

SIDE_COUNT = 12


class Shape(StrEnum):
    """What a player can set down: a brick in one of its three attitudes, or a tump."""

    WIDE = "wide"
    SMALL = "small"
    UPRIGHT = "upright"
    WHITE = "white"
    YELLOW = "yellow"

    @property
    def kind(self) -> Kind:
        return Kind.BRICK if self in ATTITUDES else Kind(self.value)

    @property
    def words(self) -> str:
        return _SHAPE_WORDS[self]


ATTITUDES = (Shape.WIDE, Shape.SMALL, Shape.UPRIGHT)

_SHAPE_WORDS = {
    Shape.WIDE: "a brick on its wide side",
    Shape.SMALL: "a brick on its small side",
    Shape.UPRIGHT: "an upright brick",
    Shape.WHITE: "a white tump",
    Shape.YELLOW: "a yellow tump",
}


class Face(StrEnum):
    WIDE = "wide"
    SMALL = "small"
    UPRIGHT = "upright"
    CHOICE = "choice"
    WHITE = "white"
    YELLOW = "yellow"

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """What the player who rolled this may place."""
        return ATTITUDES if self is Face.CHOICE else (Shape(self.value),)

    @property
    def words(self) -> str:
        return "tummple!, a brick any way up" if self is Face.CHOICE else self.shapes[0].words
