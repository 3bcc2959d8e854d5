"""The levels and settings of the pipe puzzles."""

import functools
import unicodedata
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from game.core.files.models import Model, problem
from game.puzzles.board import MOST_CELLS_A_SIDE
from game.puzzles.drawing import read_board
from game.puzzles.solver import MOST_STEPS, TooHard, solve

MOST_LEVELS = 200
HIGHEST_LEVEL = 1_000_000
WHOLE_PERCENT = 100

Length = Annotated[int, Field(ge=4, le=MOST_CELLS_A_SIDE)]
Percent = Annotated[int, Field(ge=0, le=50)]
Award = Annotated[int, Field(ge=0, le=1_000_000)]


@functools.lru_cache(maxsize=MOST_LEVELS)
def par_of(grid: str) -> int:
    """The fewest moves that solve a grid. Raises `ValueError` if it is no puzzle."""
    try:
        plan = solve(read_board(grid))
    except TooHard:
        raise ValueError(f"a search of {MOST_STEPS:,} steps found no solution") from None
    if plan is None:
        raise ValueError("no moves bring the water to the destination")
    if not plan:
        raise ValueError("the level starts solved")
    return len(plan)


class Level(Model):
    title: Annotated[str, Field(min_length=1, max_length=60)]
    tip: Annotated[str, Field(max_length=200)] = ""
    grid: Annotated[str, Field(max_length=10_000)]

    @field_validator("title", "tip")
    @classmethod
    def _is_one_line(cls, text: str) -> str:
        line = " ".join(text.split())
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in line):
            raise problem("the text has a character that cannot be shown")
        return line


class Points(Model):
    solved: Award
    moves: Award
    time: Award
    par_seconds_a_move: Annotated[int, Field(ge=1, le=3600)]


class Mix(Model):
    blocked: Percent
    empty: Percent
    crossings: Percent
    double_elbows: Percent
    arrows: Percent
    fixed: Percent


class Generated(Model):
    first_size: tuple[Length, Length]
    largest_size: tuple[Length, Length]
    levels_a_size: Annotated[int, Field(ge=1, le=1000)]
    percent: Mix
    movable: Annotated[int, Field(ge=0, le=4)]
    hardest_of: Annotated[int, Field(ge=1, le=50)]

    @model_validator(mode="after")
    def _grids_grow(self) -> Self:
        sizes = zip(self.first_size, self.largest_size, strict=True)
        if any(first > largest for first, largest in sizes):
            raise problem("first_size may not be larger than largest_size", "first_size")
        return self


class PuzzlesConfig(Model):
    level: Annotated[int, Field(ge=1, le=HIGHEST_LEVEL)]
    points: Points
    generated: Generated
    levels: Annotated[tuple[Level, ...], Field(max_length=MOST_LEVELS)]

    @model_validator(mode="after")
    def _levels_are_puzzles(self) -> Self:
        # Here and not in `Level`, so that the first bad level ends the searching.
        for index, level in enumerate(self.levels):
            try:
                par_of(level.grid)
            except ValueError as fault:
                raise problem(str(fault), "levels", index, "grid") from None
        return self
