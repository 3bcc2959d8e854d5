"""No two bricks are alike: draws each loose piece's size, density and friction for one trial."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from game.blocks.bodies import body_of
from game.blocks.pieces import Kind, Piece, with_mass
from game.core.errors import BadInput
from game.lab.experiments.factors import Disturbance
from game.lab.structures.joints import EXACT_MM
from game.lab.structures.resting import rested
from game.lab.structures.structure import Structure
from physics.vectors import Array, Vector, as_vector

# The most that `error_size_mm` may be, as a share of the thinnest loose piece.
MOST_SIZE_ERROR = 0.1
# A size is drawn again if it is more standard deviations off, so that no side comes to nothing.
_MOST_DEVIATIONS = 4
# Such small differences must not count as touching, so the touching distance shrinks to this share.
_FINER_TOUCH = 0.1
# Which of three draws each side takes, so that what is round stays so.
_DRAWS_OF_SIDES = {Kind.CYLINDER: [0, 0, 2], Kind.SPHERE: [0, 0, 0]}


def check_size_error(structure: Structure, error_size_mm: float) -> None:
    """Raises `BadInput` if the pieces are too thin for it."""
    sides_mm = [min(piece.size_mm) for piece in structure.pieces if not piece.fixed]
    if sides_mm and error_size_mm > (most_mm := MOST_SIZE_ERROR * min(sides_mm)):
        cause = f"error_size_mm may be at most {most_mm:.3g}, a tenth of the thinnest loose piece"
        raise BadInput(cause)


def made_unlike(
    structure: Structure, pieces: Sequence[Piece], levels: Disturbance, chance: random.Random
) -> tuple[Structure, tuple[Piece, ...]]:
    """The pieces, each with its own errors, and the structure whose rules suit them."""
    if levels.error_size_mm:
        structure = _with_finer_touch(structure)
    keys = dict.fromkeys(piece.group or piece.id for piece in pieces)
    draws = dict(zip(keys, drawn_unlikeness(len(keys), levels, chance), strict=True))
    drawn, changes_mm = [], []
    for piece in pieces:
        deviations, density_scale, friction_scale = draws[piece.group or piece.id]
        change_mm = levels.error_size_mm * np.array(deviations)
        changes_mm.append(change_mm * (not piece.fixed))
        if not piece.fixed:
            mass_g = body_of(piece, structure.config).mass_g
            piece = with_mass(piece, mass_g * density_scale, mass_g)
            piece = replace(piece, friction_scale=friction_scale)
        drawn.append(piece)
    if levels.error_size_mm and np.any(changes_mm):
        drawn = list(map(_resized, drawn, changes_mm))
        bodies = [body_of(piece, structure.config) for piece in drawn]
        bodies = rested(bodies, structure.settings, np.abs(changes_mm).max())
        drawn = [replace(p, at_mm=b.at, quat=b.quat) for p, b in zip(drawn, bodies, strict=True)]
    return structure, tuple(drawn)


def drawn_unlikeness(
    count: int, levels: Disturbance, chance: random.Random
) -> list[tuple[Vector, float, float]]:
    """For each rigid body: its sides' errors in standard deviations, and two factors.

    Those are of its density and of its friction.
    """
    density, friction = _log_normal(levels.error_density), _log_normal(levels.error_friction)
    return [
        (
            (_deviation(chance), _deviation(chance), _deviation(chance)),
            chance.lognormvariate(*density),
            chance.lognormvariate(*friction),
        )
        for _ in range(count)
    ]


def _deviation(chance: random.Random) -> float:
    while abs(deviation := chance.gauss()) > _MOST_DEVIATIONS:
        pass
    return deviation


def _log_normal(error: float) -> tuple[float, float]:
    """The parameters of a factor that is never negative, with a mean of 1 and this deviation."""
    variance = math.log1p(error**2)
    return -variance / 2, math.sqrt(variance)


def _with_finer_touch(structure: Structure) -> Structure:
    bodies, config = structure.bodies, structure.config
    touch_mm = structure.settings.fitted_to(bodies).typical_touch_mm(bodies)
    finer_mm = min(touch_mm, max(_FINER_TOUCH * touch_mm, 4 * EXACT_MM))
    physics = config.physics.model_copy(update={"touch_mm": float(f"{finer_mm:.3g}")})
    return replace(structure, config=config.model_copy(update={"physics": physics}))


def _resized(piece: Piece, change_mm: Array) -> Piece:
    """Stretched along its own axes, at the same density."""
    if not change_mm.any() or piece.mass_g is None:
        return piece
    if piece.kind.is_tump:
        stretch = np.full(3, 1 + change_mm[2] / piece.size_mm[2])
    else:
        stretch = 1 + change_mm[_DRAWS_OF_SIDES.get(piece.kind, [0, 1, 2])] / piece.size_mm
    centre_mm = piece.centre_of_mass_mm
    return replace(
        with_mass(piece, piece.mass_g * float(stretch.prod()), piece.mass_g),
        size_mm=as_vector(stretch * piece.size_mm),
        vertices_mm=tuple(as_vector(stretch * vertex) for vertex in piece.vertices_mm),
        centre_of_mass_mm=centre_mm and as_vector(stretch * centre_mm),
    )
