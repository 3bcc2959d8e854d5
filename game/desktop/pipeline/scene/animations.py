"""The way from one arrangement to another: pieces fly, and oil runs through the pipes."""

import collections
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from panda3d.core import NodePath

from game.desktop.frontend.scene import Animation, Cue, eased
from game.desktop.pipeline.art import palette, piece_meshes, tile_art
from game.desktop.pipeline.planning import targets as at
from game.desktop.pipeline.scene.arrangement import Arrangement, ShownPiece, ShownPose
from game.desktop.pipeline.scene.network_fit import NetworkFit
from game.desktop.pipeline.scene.nodes import BoardNodes, set_pose
from game.desktop.render.materials import Finish, put
from game.desktop.render.meshes import Array
from game.pipeline import events as ev
from game.pipeline.network import Pipeline
from game.pipeline.oil import Barrel, barrel_of

FLIGHT_S = 0.34
FLOW_S = 0.9
PAUSE_S = 0.16
_MOST_FLIGHTS = 40
_BEADS = 7
_BEAD_GAP_CELLS = 0.24
_HOP = 0.22
_DROP_HEIGHT = 60

Blendable = TypeVar("Blendable", ShownPose, NetworkFit)


class Snapshot(NamedTuple):
    """One end of a motion."""

    arrangement: Arrangement
    fit: NetworkFit


class _Flight(NamedTuple):
    piece: ShownPiece
    start: ShownPose
    end: ShownPose
    start_s: float = 0


class _Flow(NamedTuple):
    pipeline: Pipeline
    path: Array  # On the grid.
    reached: Array  # How far along the path each of its points is.


class Motion(Animation):
    """`light` is given the pipelines that oil is running through."""

    def __init__(
        self,
        tabletop: BoardNodes,
        before: Snapshot,
        after: Snapshot,
        events: Sequence[ev.Event],
        light: Callable[[Sequence[Pipeline]], None],
    ) -> None:
        self._tabletop, self._light = tabletop, light
        self._before, self._after = before, after
        self._flights: list[_Flight] = []
        self._flows: list[_Flow] = []
        self._nodes: list[NodePath] = []
        self._root = NodePath("motion")
        gone, come = (collections.Counter(end.arrangement.pieces) for end in (before, after))
        self._route_oil(events, gone, come)
        self._standing = list((gone & come).elements())
        self._match(list((gone - come).elements()), list((come - gone).elements()))
        ends_s = [flight.start_s + FLIGHT_S for flight in self._flights]
        self.duration_s = max(ends_s, default=FLIGHT_S if before.fit != after.fit else 0)
        self.cues = cues_for(events, self.duration_s)

    def seek(self, time_s: float) -> None:
        tabletop = self._tabletop
        if self._root.get_parent() != tabletop.moving:
            self._take_over()
        tabletop.set_fit(_between(self._before.fit, self._after.fit, eased(time_s / FLIGHT_S)))
        for flight, node in zip(self._flights, self._nodes, strict=False):
            set_pose(node, _in_flight(flight, time_s))
        share = (time_s - FLIGHT_S) / FLOW_S
        beads = iter(self._nodes[len(self._flights) :])
        for flow in self._flows:
            for rank in range(_BEADS):
                set_pose(next(beads), self._bead(flow, rank, share))
        if self._flows:
            self._light(list(dict.fromkeys(flow.pipeline for flow in self._flows)))
        if self._nodes:
            tabletop.stage.changed()

    def _take_over(self) -> None:
        tabletop = self._tabletop
        tabletop.clear_moving()
        tabletop.stand(self._standing)
        self._root.reparent_to(tabletop.moving)
        if not self._nodes:
            self._nodes = [tabletop.put_model(self._root, f.piece.model) for f in self._flights]
            for flow in self._flows:
                oil = Finish(palette.OIL_SHADE[flow.pipeline.colour], gloss=1)
                self._nodes += [
                    put(self._root, piece_meshes.bead_mesh(), oil) for _ in range(_BEADS)
                ]

    def _route_oil(
        self,
        events: Sequence[ev.Event],
        gone: collections.Counter[ShownPiece],
        come: collections.Counter[ShownPiece],
    ) -> None:
        """Refined barrels go by way of their pipelines, and are taken out of both counts."""
        before, after = self._before.arrangement, self._after.arrangement
        if before.seat != before.state.turn.seat:
            return
        for load in (load for e in events if isinstance(e, ev.Refined) for load in e.loads):
            source = _take(before, load.barrel, gone)
            product = _take(after, barrel_of(load.barrel.colour, load.grade), come)
            pipeline = before.player.network.named[load.pipeline]
            path = tile_art.pipeline_path(pipeline)
            steps = np.linalg.norm(np.diff(path, axis=0), axis=1)
            self._flows.append(_Flow(pipeline, path, np.concatenate([[0], np.cumsum(steps)])))
            inlet, outlet = (
                ShownPose(*self._after.fit.on_table(*end), 10, 0) for end in path[[0, -1]]
            )
            self._flights.append(_Flight(source, source.pose, inlet))
            self._flights.append(_Flight(product, outlet, product.pose, FLIGHT_S + FLOW_S))

    def _match(self, gone: list[ShownPiece], come: list[ShownPiece]) -> None:
        if len(gone) + len(come) > 2 * _MOST_FLIGHTS:
            self._standing += come
            return
        for piece in come:
            end = self._after.fit.table_pose(piece)
            starts = {p: self._before.fit.table_pose(p) for p in gone if p.name == piece.name}
            if starts:
                nearest = min(starts, key=lambda other: math.dist(starts[other][:2], end[:2]))
                gone.remove(nearest)
            start = starts[nearest] if starts else end._replace(z=end.z + _DROP_HEIGHT, size=0)
            if start == end:
                self._standing.append(piece)
            else:
                self._flights.append(_Flight(piece, start, end))
        for piece in gone:
            start = self._before.fit.table_pose(piece)
            self._flights.append(_Flight(piece, start, start._replace(z=_DROP_HEIGHT, size=0)))

    def _bead(self, flow: _Flow, rank: int, share: float) -> ShownPose:
        length, fit = flow.reached[-1], self._after.fit
        along = share * (length + _BEADS * _BEAD_GAP_CELLS) - rank * _BEAD_GAP_CELLS
        x, y = (float(np.interp(along, flow.reached, axis)) for axis in flow.path.T)
        size = 0.52 - 0.03 * rank if 0 < along < length else 0
        return ShownPose(
            *fit.on_table(x, y), (tile_art.PIPE_HEIGHT + 0.06) * fit.side, size * fit.side
        )


def _take(
    arrangement: Arrangement, barrel: Barrel, pieces: collections.Counter[ShownPiece]
) -> ShownPiece:
    row = arrangement.player.barrels[barrel.grade]
    stored = (at.OwnBarrel(barrel, index) for index, each in enumerate(row) if each is barrel)
    piece = [piece for piece in map(arrangement.stored, stored) if pieces[piece]][-1]
    pieces[piece] -= 1
    return piece


def _between(start: Blendable, end: Blendable, share: float) -> Blendable:
    if share >= 1:
        return end
    return type(start)(*(a + (b - a) * share for a, b in zip(start, end, strict=True)))


def _in_flight(flight: _Flight, time_s: float) -> ShownPose:
    start, end = flight.start, flight.end
    share = eased((time_s - flight.start_s) / FLIGHT_S)
    pose = _between(start, end, share)
    hop = min(90, _HOP * math.dist(start[:2], end[:2])) * 4 * share * (1 - share)
    size = pose.size
    if not (start.size and end.size):
        # What comes from nothing, or goes into a pipe, is at its full size for most of the way.
        size = max(start.size, end.size) * min(1, 3 * size / max(start.size, end.size))
    return pose._replace(z=pose.z + hop, size=size)


_PAYING = (ev.Sold, ev.Bought, ev.Delivered, ev.OrderFilled, ev.LoanTaken, ev.UpgradeBought)


def cues_for(events: Sequence[ev.Event], duration_s: float) -> list[Cue]:
    kinds = {type(event) for event in events}
    cues = [Cue(max(0, duration_s - 0.03), "tap", 0.6)] if duration_s else []
    if kinds.intersection(_PAYING):
        cues.append(Cue(0, "coins", 0.6))
    if ev.Refined in kinds:
        cues.append(Cue(min(FLIGHT_S, duration_s / 2), "flow"))
    if ev.YearBegan in kinds:
        cues.append(Cue(0, "chime", 0.6))
    return cues


class Hold(Animation):
    """A step without flight, held long enough to be seen."""

    duration_s = PAUSE_S

    def __init__(self, show: Callable[[], None], events: Sequence[ev.Event]) -> None:
        self._show = show
        self.cues = cues_for(events, self.duration_s)

    def seek(self, time_s: float) -> None:
        self._show()
