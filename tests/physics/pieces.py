"""Bodies for the tests, made without any game."""

import functools
import json
import random
from dataclasses import replace
from pathlib import Path

from physics import Body, Box, Dome, PhysicsSettings, Substance, compose, mass_of, rotate, yaw_quat

STACKS = Path(__file__).parents[1] / "data" / "stacks"
SETTINGS = PhysicsSettings()
SIDES = {"wide": (75, 25, 15), "small": (75, 15, 25), "upright": (25, 15, 75)}


def box(size, at, yaw=0, fixed=False, quat=None):
    shape = Box(tuple(size))
    return Body(shape, at, quat or yaw_quat(yaw), mass_of(shape, 700), fixed=fixed)


def brick(x, y, bottom, side="wide", yaw=0):
    return box(SIDES[side], (x, y, bottom + SIDES[side][2] / 2), yaw)


def tump(at, quat=(0, 0, 0, 1)):
    return Body(Dome(9), at, quat, mass_of(Dome(9), 1100), Substance.PLASTIC)


BOARD = box((1000, 1000, 10), (0, 0, 5), fixed=True)
LEDGE = box((400, 200, 100), (-200, 0, 50), fixed=True)


def column(count):
    return [brick(0, 0, 15 * layer) for layer in range(count)]


def harmonic(count, reach):
    bodies, x = [LEDGE], -37.5
    for layer in range(count):
        x += reach * 37.5 / (count - layer)
        bodies.append(brick(x, 0, 100 + 15 * layer))
    return bodies


def diamond(width):
    rows = [*range(1, width), *range(width, 0, -1)]
    bricks = [
        brick(75 * (place - (row - 1) / 2), 0, 10 + 15 * layer)
        for layer, row in enumerate(rows)
        for place in range(row)
    ]
    return [BOARD, *bricks]


@functools.cache
def labelled(name):
    """Each case of a file as its name, whether it stands, and its bodies."""
    lines = (STACKS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    cases = map(json.loads, lines)
    return [(c["name"], c["expect"] == "stands", list(map(_body, c["pieces"]))) for c in cases]


def rearranged(bodies, seed, decimals):
    """Perhaps mirrored, then turned, moved far, rounded and shuffled."""
    chance = random.Random(seed)
    turn, is_mirrored = yaw_quat(chance.uniform(0, 360)), chance.random() < 0.5
    dx, dy = chance.uniform(-1e6, 1e6), chance.uniform(-1e6, 1e6)
    result = []
    for body in map(_mirrored, bodies) if is_mirrored else bodies:
        x, y, z = rotate(turn, body.at)
        at = [round(place, decimals) for place in (x + dx, y + dy, z)]
        result.append(body.posed(at, [round(p, decimals + 2) for p in compose(turn, body.quat)]))
    chance.shuffle(result)
    return result


def _mirrored(body):
    (x, y, z), (qx, qy, qz, qw) = body.at, body.quat
    return replace(body, at=(-x, y, z), quat=(qx, -qy, -qz, qw))


def _body(piece):
    quat = piece.get("quat") or yaw_quat(piece.get("yaw", 0))
    if piece["kind"] in ("white", "yellow"):
        return tump(piece["at"], quat)
    size = piece.get("size") or SIDES[piece["side"]]
    return box(size, piece["at"], fixed=piece.get("fixed", False), quat=quat)
