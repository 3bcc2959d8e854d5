"""The twelve-sided die, and what each face asks for."""

from enum import StrEnum

from game.blocks.config import SIDE_COUNT, Die
from game.blocks.placement import ATTITUDES, HeldShape


class Face(StrEnum):
    WIDE = "wide"
    SMALL = "small"
    UPRIGHT = "upright"
    CHOICE = "choice"
    WHITE = "white"
    YELLOW = "yellow"

    @property
    def shapes(self) -> tuple[HeldShape, ...]:
        """What the player who rolled this may place."""
        return ATTITUDES if self is Face.CHOICE else (HeldShape(self.value),)

    @property
    def words(self) -> str:
        return "tummple!, a brick any way up" if self is Face.CHOICE else self.shapes[0].words


def sides_of(die: Die) -> tuple[Face, ...]:
    """What each side shows. Like faces are dealt out in turn, so they are spread round."""
    counts = {face: getattr(die, face.value) for face in Face}
    return tuple(face for deal in range(SIDE_COUNT) for face in Face if counts[face] > deal)
