"""Oil's three colours and four grades."""

import re
from enum import StrEnum

CRUDE, LOW, MID, HIGH = GRADES = range(4)
GRADE_NAMES = ("crude", "low", "mid", "high")


class Colour(StrEnum):
    TEAL = "teal"
    ORANGE = "orange"
    SILVER = "silver"

    def __init__(self, name: str) -> None:
        self.letter = name[0].upper()
        self.number = "TOS".index(self.letter)


COLOURS = tuple(Colour)
COLOUR_OF_LETTER = {colour.letter: colour for colour in COLOURS}


class Barrel(StrEnum):
    """A colour and a grade: S2 is mid-grade silver."""

    T0, T1, T2, T3 = "T0", "T1", "T2", "T3"
    O0, O1, O2, O3 = "O0", "O1", "O2", "O3"
    S0, S1, S2, S3 = "S0", "S1", "S2", "S3"

    def __init__(self, code: str) -> None:
        self.colour = COLOUR_OF_LETTER[code[0]]
        self.grade = int(code[1])
        self.words = f"{GRADE_NAMES[self.grade]} {self.colour}"

    def stands_in_for(self, asked: "Barrel") -> bool:
        return self.colour is asked.colour and self.grade >= asked.grade


# The barrels that a contract or an order asks for.
Deal = tuple[Barrel, ...]

_BARRELS = {colour: tuple(b for b in Barrel if b.colour is colour) for colour in COLOURS}
_DEAL = re.compile(r"(?:[TOS][0-3])+")


def barrel_of(colour: Colour, grade: int) -> Barrel:
    return _BARRELS[colour][grade]


def parse_barrels(text: str) -> Deal:
    """The barrels of a text such as `S2S2T1`. Raises `ValueError` for any other text."""
    if not _DEAL.fullmatch(text):
        raise ValueError(f"{text!r} is not a row of barrels")
    return tuple(Barrel(text[start : start + 2]) for start in range(0, len(text), 2))
