"""Barrels, tanks, machines and workers. Each is 1 wide, and stands on z = 0."""

import dataclasses
import functools
import math

import numpy as np

from game.desktop.common import theme
from game.desktop.pipeline.art import palette
from game.desktop.pipeline.art.tile_art import glyph_mesh
from game.desktop.pipes.palette import BRASS
from game.desktop.render import meshes
from game.desktop.render.meshes import Mesh
from game.pipeline.oil import Colour

TANK_FLOOR = 0.04


@functools.cache
def barrel_mesh(colour: Colour) -> Mesh:
    block = meshes.box(0.94, 0.94, 0.76, 0.11).coloured(palette.OIL[colour]).moved(z=0.38)
    return meshes.merged([block, glyph_mesh(colour, 0.27).moved(z=0.78)])


@functools.cache
def tank_mesh() -> Mesh:
    wall = [(0.48, 0), (0.5, 0.22), (0.47, 0.25), (0.43, 0.23), (0.42, TANK_FLOOR)]
    floor = meshes.lathe([(0.43, TANK_FLOOR), (0, TANK_FLOOR + 0.001)], 20).coloured("#39485a")
    return meshes.merged([floor, meshes.lathe(wall, 20).coloured("#e9e5da")])


def _dome(radius: float, base: float, height: float, steps: int = 4) -> list[tuple[float, float]]:
    angles = np.linspace(0, math.pi / 2, steps + 1)
    return [(radius * math.cos(angle), base + height * math.sin(angle)) for angle in angles]


@functools.cache
def machine_mesh() -> Mesh:
    deck = 0.26
    boiler = meshes.lathe([(0.21, 0), (0.21, 0.17), (0.23, 0.2), *_dome(0.21, 0.23, 0.13, 3)], 12)
    chimney = meshes.lathe([(0.1, 0), (0.08, 0.36), (0.11, 0.4), (0.07, 0.44)], 8)
    soot = meshes.lathe([(0.075, 0.43), (0, 0.431)], 8)
    hub = meshes.lathe([(0.14, 0), (0.13, 0.09), (0, 0.12)], 10)
    tooth = meshes.quad(0.38, 0.07).moved(z=0.06)
    gear = meshes.merged([*(tooth.turned(10 + 45 * step) for step in range(4)), hub])
    feed = meshes.tube([(-0.34, -0.27, 0.05), (-0.06, -0.27, 0.05)], 0.055, 6)
    works = [
        meshes.quad(0.8, 0.8).coloured("#5d2523").moved(z=0.005),
        feed.coloured(BRASS),
        gear.coloured(BRASS).moved(0.19, -0.2),
        chimney.coloured(BRASS).moved(0.24, 0.2),
        soot.coloured("#111111").moved(0.24, 0.2),
        boiler.coloured("#efe7d6").moved(-0.15, 0.1),
    ]
    housing = meshes.box(0.96, 0.96, deck, 0.07).coloured("#9c3b35").moved(z=deck / 2)
    return meshes.merged([housing, *(part.moved(z=deck) for part in works)])


@functools.cache
def worker_mesh(seat: int) -> Mesh:
    body = [(0.5, 0), (0.5, 0.14), (0.36, 0.26), (0.25, 0.6), (0.18, 1.2), (0.3, 1.3), (0.16, 1.38)]
    head = [(0.3, 1.5), *_dome(0.35, 1.68, 0.35)]
    return meshes.lathe(body + head, 14).coloured(theme.PLAYER_COLOURS[seat])


@functools.cache
def bead_mesh() -> Mesh:
    """A swell of oil in a pipe, centred on the origin."""
    return meshes.lathe([(0.3, -0.4), *_dome(0.5, 0, 0.5)], 10)


@functools.cache
def shadow_mesh() -> Mesh:
    """A soft dark spot."""
    spot = meshes.lathe([(0.75, 0), (0.3, 0.001), (0, 0.002)], 12)
    colours = np.zeros((len(spot.points), 4))
    colours[:, 3] = 0.3 * (np.linalg.norm(spot.points, axis=1) < 0.5)
    return dataclasses.replace(spot, colours=colours)
