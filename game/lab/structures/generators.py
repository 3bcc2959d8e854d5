"""Structures made from a few numbers. Piece 0 of each is the fixed board that it stands on."""

import itertools
import math
import operator
import random
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

import numpy as np
from pydantic import Field, model_validator

from game.blocks.config import BlocksConfig
from game.blocks.limits import HARDEST_BUMP_MM_S, MOST_PIECES, SHORTEST_SIDE_MM
from game.blocks.piece_entries import Length, Side, extents_mm
from game.blocks.pieces import Kind, Piece
from game.core.chance import MAX_SEED, derive
from game.core.errors import BadInput
from game.core.files.document import Document, normal_key
from game.core.files.models import problem, validate
from game.core.words import suggestion
from game.lab.structures.arches import Arch, BarrelVault, FlatArch, PointedArch, SegmentalArch
from game.lab.structures.bond import Opening, Span, course_spans
from game.lab.structures.generator import BOARD_MM, Generator
from game.lab.structures.mixed_towers import Mixed
from game.lab.structures.structure import Rules, Structure, as_read, config_of
from game.lab.structures.vaults import CrossVault, Dome
from physics import Vector, yaw_quat
from physics.level_boxes import LevelBox, side_gaps
from physics.vectors import Array

_LEDGE_MM = 100.0
_DECIMALS = 6
_LONGEST_ROW = 500
_MOST_OPENINGS = 50
_TRIES_A_BRICK = 50
_TOPS_IN_REACH = 6
_SIDES, _TOP = get_args(Side), operator.attrgetter("top")
# A random brick keeps this clear of its neighbours.
_CLEARANCE_MM = 1.0

Bricks = Annotated[int, Field(ge=1, lt=MOST_PIECES)]
Gap = Annotated[float, Field(ge=0, le=100)]


class _Brick(NamedTuple):
    extents_mm: Vector
    x: float
    y: float
    bottom: float  # Above the board.
    yaw_deg: float = 0.0

    def slab(self) -> LevelBox:
        (length, width, height), x, y, bottom, yaw_deg = self
        cos, sin = math.cos(yaw := math.radians(yaw_deg)), math.sin(yaw)
        return LevelBox(x, y, cos, sin, length / 2, width / 2, bottom, bottom + height)


class BrickGenerator(Generator):
    """Builds with the rules' bricks, all level."""

    def _pieces(self, config: BlocksConfig, chance: random.Random) -> list[Piece]:
        size_mm = self._brick_size_mm(config)
        bricks = list(itertools.islice(self._bricks(size_mm, chance), MOST_PIECES))
        if len(bricks) == MOST_PIECES:
            raise BadInput(f"that makes more than the limit of {MOST_PIECES - 1:,} bricks")
        board = self._board(bricks, size_mm[0])
        pieces = [board]
        for index, (extents, x, y, bottom, yaw_deg) in enumerate(bricks, 1):
            z = board.size_mm[2] + bottom + extents[2] / 2
            at_mm = (round(x, _DECIMALS), round(y, _DECIMALS), round(z, _DECIMALS))
            pieces.append(Piece(index, Kind.BRICK, extents, at_mm, yaw_quat(yaw_deg)))
        return pieces

    def _brick_size_mm(self, config: BlocksConfig) -> Vector:
        return config.bricks.size_mm

    @abstractmethod
    def _bricks(self, size_mm: Vector, chance: random.Random) -> Iterator[_Brick]: ...

    def _board(self, bricks: list[_Brick], length_mm: float) -> Piece:
        lowest = [brick for brick in bricks if not brick.bottom]
        side_mm = 2 * max(max(abs(brick.x), abs(brick.y)) for brick in lowest) + 3 * length_mm
        size_mm = (round(side_mm), round(side_mm), BOARD_MM)
        return Piece(0, Kind.BASE, size_mm, (0.0, 0.0, BOARD_MM / 2), fixed=True)


class Harmonic(BrickGenerator):
    """The classic overhang from a ledge at x = 0. At a `reach` of 1 it just balances."""

    bricks: Bricks = 4
    reach: Annotated[float, Field(ge=0, le=2)] = 0.95

    def _bricks(self, size_mm: Vector, chance: random.Random) -> Iterator[_Brick]:
        length, _, height = size_mm
        x = -length / 2
        for layer in range(self.bricks):
            x += self.reach * length / 2 / (self.bricks - layer)
            yield _Brick(size_mm, x, 0.0, layer * height)

    def _board(self, bricks: list[_Brick], length_mm: float) -> Piece:
        size_mm = (2 * length_mm, 2 * length_mm, _LEDGE_MM)
        return Piece(0, Kind.BASE, size_mm, (-length_mm, 0.0, _LEDGE_MM / 2), fixed=True)


class Column(BrickGenerator):
    bricks: Bricks = 10
    side: Side = "wide"

    def _bricks(self, size_mm: Vector, chance: random.Random) -> Iterator[_Brick]:
        extents = extents_mm(size_mm, self.side)
        return (_Brick(extents, 0.0, 0.0, layer * extents[2]) for layer in range(self.bricks))


class Crossed(BrickGenerator):
    """Layers of bricks side by side, each layer across the one below."""

    bricks: Bricks = 18
    gap_mm: Gap = 0

    def _bricks(self, size_mm: Vector, chance: random.Random) -> Iterator[_Brick]:
        length, width, height = size_mm
        abreast = int(length // width)
        for number in range(self.bricks):
            layer, place = divmod(number, abreast)
            in_layer = min(abreast, self.bricks - layer * abreast)
            aside = (place - (in_layer - 1) / 2) * (width + self.gap_mm)
            x, y, yaw_deg = (aside, 0.0, 90.0) if layer % 2 else (0.0, aside, 0.0)
            yield _Brick(size_mm, x, y, layer * height, yaw_deg)


class Diamond(BrickGenerator):
    """Rows of 1, 2, ... `width`, ... 2, 1 bricks, end to end."""

    width: Annotated[int, Field(ge=1, le=math.isqrt(MOST_PIECES - 1))] = 3
    gap_mm: Gap = 0

    def _bricks(self, size_mm: Vector, chance: random.Random) -> Iterator[_Brick]:
        length, _, height = size_mm
        for layer in range(2 * self.width - 1):
            abreast = self.width - abs(self.width - 1 - layer)
            for place in range(abreast):
                x = (place - (abreast - 1) / 2) * (length + self.gap_mm)
                yield _Brick(size_mm, x, 0.0, layer * height)


class Random(BrickGenerator):
    """A tower built by eye: each brick's centre is over another, whatever carries that one."""

    bricks: Bricks = 8
    # How far from the middle of its support a brick's centre may lie, as a share of the way out.
    spread: Annotated[float, Field(ge=0, le=1)] = 0.5
    seed: Annotated[int, Field(ge=-MAX_SEED, le=MAX_SEED)] | None = None

    @property
    def is_fresh_each_trial(self) -> bool:
        return self.seed is None and self.bricks > 1  # The first brick is always in the same place.

    def boxes(self, config: BlocksConfig, chances: Iterable[random.Random]) -> Array:
        """For each chance, the bricks of its `structure` as the fields of a `LevelBox`.

        Making their pieces would take longer than drawing them does.
        """
        size_mm, fields = config.bricks.size_mm, len(LevelBox._fields)
        slabs = (slab for chance in chances for _, slab in self._laid(size_mm, chance))
        boxes = np.fromiter(itertools.chain.from_iterable(slabs), float).reshape(-1, fields)
        boxes[:, :2] = boxes[:, :2].round(_DECIMALS)
        boxes[:, -2:] += BOARD_MM
        return boxes.reshape(-1, self.bricks, fields)

    def _bricks(self, size_mm: Vector, chance: random.Random) -> Iterator[_Brick]:
        return (brick for brick, _ in self._laid(size_mm, chance))

    def _laid(self, size_mm: Vector, chance: random.Random) -> Iterator[tuple[_Brick, LevelBox]]:
        if self.seed is not None:
            chance = random.Random(derive("tower", self.seed))
        all_extents = [extents_mm(size_mm, side) for side in _SIDES]
        brick = _Brick(size_mm, 0.0, 0.0, 0.0)
        yield brick, (slab := brick.slab())
        tops = [slab]  # Those in reach, the highest first.
        for _ in range(1, self.bricks):
            for _ in range(_TRIES_A_BRICK):
                brick = self._try(all_extents, tops, chance)
                if _is_clear(slab := brick.slab(), tops):
                    break
            else:
                brick = _Brick(size_mm, tops[0].x, tops[0].y, tops[0].top)
                slab = brick.slab()
            yield brick, slab
            tops = sorted([*tops, slab], key=_TOP, reverse=True)[:_TOPS_IN_REACH]

    def _try(
        self, all_extents: list[Vector], tops: list[LevelBox], chance: random.Random
    ) -> _Brick:
        x, y, cos, sin, half_length, half_width, _, top = chance.choice(tops)
        along = self.spread * chance.uniform(-1, 1) * half_length
        across = self.spread * chance.uniform(-1, 1) * half_width
        x, y = x + along * cos - across * sin, y + along * sin + across * cos
        return _Brick(chance.choice(all_extents), x, y, top, chance.randrange(180))


def _is_clear(slab: LevelBox, tops: list[LevelBox]) -> bool:
    """Whether nothing higher is in the way. `tops` has the highest first."""
    for other in tops:
        if other.top <= slab.bottom:
            break
        if max(side_gaps(other, slab))[0] <= _CLEARANCE_MM:
            return False
    return True


class Wall(BrickGenerator):
    """Running bond along x: every other course begins and ends with a half brick.

    Side walls run from its ends towards +y, and take the corner in every other course. With four
    corners a back wall closes the room. The openings are in the front wall.
    """

    courses: Bricks = 6
    width: Annotated[int, Field(ge=1, le=_LONGEST_ROW)] = 4
    gap_mm: Gap = 0
    side: Side = "wide"
    brick_mm: tuple[Length, Length, Length] | None = None  # By default, the rules' brick.
    corners: Literal[0, 1, 2, 4] = 0
    side_width: Annotated[int, Field(ge=1, le=_LONGEST_ROW)] = 3  # Of a side wall, in bricks.
    openings: Annotated[tuple[Opening, ...], Field(max_length=_MOST_OPENINGS)] = ()

    @model_validator(mode="after")
    def _fits_the_table(self) -> Self:
        count = self.courses * self.width + self.courses // 2
        if count >= MOST_PIECES and not self.openings:
            raise problem(f"that makes {count:,} bricks, and the limit is {MOST_PIECES - 1:,}")
        return self

    @model_validator(mode="after")
    def _has_room_for_its_openings(self) -> Self:
        for number, opening in enumerate(self.openings):
            if cause := opening.objection(self.width, self.courses, self.openings[:number]):
                raise problem(f"opening {number + 1} {cause}", "openings")
        return self

    def _brick_size_mm(self, config: BlocksConfig) -> Vector:
        return self.brick_mm or config.bricks.size_mm

    def _bricks(self, size_mm: Vector, chance: random.Random) -> Iterator[_Brick]:
        length, depth, height = extents_mm(size_mm, self.side)
        if (length - self.gap_mm) / 2 < SHORTEST_SIDE_MM:
            raise BadInput(f"a gap of {self.gap_mm:g} mm leaves nothing of the half bricks")
        # Places along a wall are counted in bricks, each with its gap.
        pitch_mm = length + self.gap_mm
        corner = (depth + self.gap_mm) / pitch_mm
        if self.corners and (corner > 1 or min(self.width, self.side_width) <= 2 * corner):
            raise BadInput("the walls are too short, or the bricks too deep, to bond at a corner")
        side_x = (self.width - corner) * pitch_mm / 2
        back_y = (self.side_width - corner) * pitch_mm

        def brick(span: Span) -> tuple[Vector, float]:
            """Its extents, and how far along its wall its middle is."""
            length_mm = round((span.end - span.start) * pitch_mm - self.gap_mm, 9)
            if length_mm < SHORTEST_SIDE_MM:
                raise BadInput(f"a gap of {self.gap_mm:g} mm leaves nothing of the cut bricks")
            return (length_mm, depth, height), (span.start + span.end) * pitch_mm / 2

        for course in range(self.courses):
            is_odd, bottom = bool(course % 2), course * height
            inset = corner if is_odd else 0
            front = Span(inset * (self.corners >= 1), self.width - inset * (self.corners >= 2))
            walls = [(0.0, self.openings), (back_y, ())]
            for y, openings in walls[: 2 if self.corners == 4 else 1]:
                for extents, along in map(brick, course_spans(front, is_odd, course, openings)):
                    yield _Brick(extents, along - self.width * pitch_mm / 2, y, bottom)
            inset = corner - inset
            side = Span(inset, self.side_width - inset * (self.corners == 4))
            for x in (-side_x, side_x)[: self.corners]:
                for extents, along in map(brick, course_spans(side, not is_odd, course, ())):
                    yield _Brick(extents, x, along - corner * pitch_mm / 2, bottom, 90.0)


class Dominoes(BrickGenerator):
    """Upright bricks in a row along x. The first starts towards the others."""

    bricks: Annotated[int, Field(ge=1, le=_LONGEST_ROW)] = 10
    gap_mm: Gap = 30
    push_mm_s: Annotated[float, Field(ge=0, le=HARDEST_BUMP_MM_S)] = 300

    def _pieces(self, config: BlocksConfig, chance: random.Random) -> list[Piece]:
        board, first, *others = super()._pieces(config, chance)
        return [board, replace(first, velocity_mm_s=(self.push_mm_s, 0.0, 0.0)), *others]

    def _bricks(self, size_mm: Vector, chance: random.Random) -> Iterator[_Brick]:
        height, width, thickness = size_mm
        for number in range(self.bricks):
            x = (number - (self.bricks - 1) / 2) * (thickness + self.gap_mm)
            yield _Brick((thickness, width, height), x, 0.0, 0.0)


GENERATORS: dict[str, type[Generator]] = {
    "harmonic": Harmonic,
    "column": Column,
    "crossed": Crossed,
    "diamond": Diamond,
    "random": Random,
    "mixed": Mixed,
    "arch": Arch,
    "segmental-arch": SegmentalArch,
    "pointed-arch": PointedArch,
    "flat-arch": FlatArch,
    "barrel-vault": BarrelVault,
    "cross-vault": CrossVault,
    "dome": Dome,
    "wall": Wall,
    "dominoes": Dominoes,
}


def generator_type(document: Document) -> type[Generator]:
    """The generator that a document names."""
    name = normal_key(document.trace(("generator",))[1]).replace("_", "-").replace(" ", "-")
    if name not in GENERATORS:
        cause = f"there is no generator {name!r}. {suggestion(name, GENERATORS)}"
        raise document.error(("generator",), cause)
    return GENERATORS[name]


def generate(generator: str, rules: Rules = (), **parameters: Any) -> Structure:
    """Builds a structure, as `{generator: ...}` in an experiment does. A seed defaults to 0."""
    document = Document({"generator": generator, **as_read(parameters)}, "generate")
    recipe = validate(generator_type(document), document)
    return recipe.structure(config_of(rules), random.Random(derive("tower", 0)))
