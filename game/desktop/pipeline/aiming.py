"""Where a held tile or machine would go, and what it would do to the pipelines there."""

from collections.abc import Sequence
from typing import NamedTuple

from game.desktop.pipeline import targets as at
from game.desktop.pipeline.controller import Controller
from game.desktop.pipeline.fit import snapped
from game.desktop.pipeline.lights import Ghost, machine_ghost, tile_ghost
from game.desktop.pipeline.plan import Plan
from game.desktop.render.canvas import XY
from game.pipeline.names import Space
from game.pipeline.network import Pipeline
from game.pipeline.preview import Change, preview
from game.pipeline.tiles import LaidTile


class Aim(NamedTuple):
    target: at.Berth | at.Ground
    ghost: Ghost
    changes: Sequence[Change]
    why_not: str

    @property
    def pipelines(self) -> list[Pipeline]:
        """Those that the piece would lengthen, join, cut or attach."""
        return [each.after.pipeline for each in self.changes if each.before and each.after]


def aimed_target(plan: Plan, point: XY, turns: int) -> at.Berth | at.Ground | None:
    """For a point of the network's grid."""
    if plan.held_tile:
        return at.Berth(snapped(plan.shown.player.network, point, turns))
    if isinstance(plan.held, at.ShelfSpace) and plan.held.shop is Space.MACHINES:
        return at.Ground((round(point[0]), round(point[1])))
    return None


def aim_at(controller: Controller, target: at.Berth | at.Ground) -> Aim:
    plan, why_not = controller.plan, controller.offer(target).why_not
    tiles, cells = [], []
    if isinstance(target, at.Ground):
        ghost = machine_ghost(target.cell, is_legal=not why_not)
        cells.append(target.cell)
    else:
        assert plan.held_tile
        ghost = tile_ghost(plan.held_tile, target.place, is_legal=not why_not)
        tiles.append(LaidTile(plan.held_tile, target.place))
    if why_not:
        return Aim(target, ghost, (), why_not)
    shown = plan.shown
    changes = preview(plan.rules.config, shown, shown.turn.seat, tiles, cells).changes
    return Aim(target, ghost, changes, "")
