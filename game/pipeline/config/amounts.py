"""The kinds of amount that the configuration is made of, with their limits."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from game.core.files.models import Model, problem

SEATS = range(2, 5)
MOST_DOLLARS = 1_000_000
MOST_PIECES = 20
MOST_LISTED = 200

Dollars = Annotated[int, Field(ge=0, le=MOST_DOLLARS)]
Count = Annotated[int, Field(ge=0, le=MOST_PIECES)]
Positive = Annotated[int, Field(ge=1, le=MOST_PIECES)]
Prices = Annotated[tuple[Dollars, ...], Field(min_length=1, max_length=MOST_PIECES)]


class Sparse(Model):
    """Is written out with only the keys that were given."""

    @model_serializer(mode="wrap")
    def _given_keys(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if key in self.model_fields_set}


class ByPlayers(Model):
    two: Count
    three: Count
    four: Count

    def at(self, seat_count: int) -> int:
        return (self.two, self.three, self.four)[SEATS.index(seat_count)]

    @property
    def most(self) -> int:
        return max(self.two, self.three, self.four)


class ByRefinedGrade(Model):
    low: Dollars
    mid: Dollars
    high: Dollars

    def at(self, grade: int) -> int:
        return (0, self.low, self.mid, self.high)[grade]


class ByGrade(Model):
    crude: Dollars
    low: Dollars
    mid: Dollars
    high: Dollars

    def at(self, grade: int) -> int:
        return (self.crude, self.low, self.mid, self.high)[grade]


def check_deck(deck: Sequence[object], drawn: int) -> None:
    for index, card in enumerate(deck):
        if card in deck[:index]:
            raise problem(f"{card} is in the deck twice", "deck", index)
    if drawn > len(deck):
        raise problem(f"{drawn} are to be drawn, but the deck has only {len(deck)}", "deck")
