"""How a network is scaled to lie within its board."""

import math
from typing import NamedTuple

from game.desktop.common.rect import Rect
from game.desktop.pipeline.art.layout import NETWORK
from game.desktop.pipeline.art.tile_art import place_centre
from game.desktop.pipeline.planning.targets import NetworkCell
from game.desktop.pipeline.scene.arrangement import NETWORK_ZONE, ShownPiece, ShownPose
from game.desktop.pipes.paths import segment_path
from game.desktop.render.canvas import XY
from game.pipeline.network import Network, SegmentKey
from game.pipeline.tiles import TilePlace

LARGEST_CELL = 74
_MARGIN_CELLS = 0.35
_LAYING_MARGIN_CELLS = 1.55
_SNAP_CELLS = 1.1


class NetworkFit(NamedTuple):
    """The point of the grid that lies at the board's centre, and a cell's side on the table."""

    x: float
    y: float
    side: float

    @staticmethod
    def of(network: Network, is_laying: bool) -> "NetworkFit":
        """While tiles are being laid, there is room for one on every side."""
        if not network.tiles:
            return NetworkFit(0.5, 0, LARGEST_CELL)
        xs, ys = zip(*network.tile_at, strict=True)
        extra = 1 + 2 * (_LAYING_MARGIN_CELLS if is_laying else _MARGIN_CELLS)
        columns, rows = max(xs) - min(xs) + extra, max(ys) - min(ys) + extra
        side = min(LARGEST_CELL, NETWORK.width / columns, NETWORK.height / rows)
        return NetworkFit((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, side)

    def on_table(self, x: float, y: float) -> XY:
        east, south = NETWORK.centre
        return east + (x - self.x) * self.side, south + (y - self.y) * self.side

    def on_grid(self, x: float, y: float) -> XY:
        east, south = NETWORK.centre
        return self.x + (x - east) / self.side, self.y + (y - south) / self.side

    def cell_rect(self, x: float, y: float) -> Rect:
        return Rect.around(*self.on_table(x, y), self.side, self.side)

    def place_rect(self, place: TilePlace) -> Rect:
        size = (self.side, 2 * self.side) if place.turns % 2 else (2 * self.side, self.side)
        return Rect.around(*self.on_table(*place_centre(place)), *size)

    def table_pose(self, piece: ShownPiece) -> ShownPose:
        if piece.zone != NETWORK_ZONE:
            return piece.pose
        x, y, z, size, heading_deg = piece.pose
        return ShownPose(*self.on_table(x, y), z * self.side, size * self.side, heading_deg)


def spot_point(network: Network, spot: SegmentKey) -> XY:
    """A point of the grid that lies on this segment and on no other."""
    path = segment_path(spot.port, network.open_halves[spot.x, spot.y][spot.port][0])
    east, south = path[2]
    return spot.x + east, spot.y + south


def ground_at(network: Network, point: XY) -> NetworkCell:
    cell = round(point[0]), round(point[1])
    half, offset = network.open_halves.get(cell, ()), (point[0] - cell[0], point[1] - cell[1])
    gaps = [
        (min(math.dist(offset, each) for each in segment_path(port, other)), port)
        for port, (other, _) in enumerate(half)
        if port < other
    ]
    return NetworkCell(cell, SegmentKey(*cell, min(gaps)[1]) if gaps else None)


def snapped(network: Network, point: XY, turns: int) -> TilePlace:
    """The nearest free place for a tile at these turns, or else just the one under the point."""
    near = [place for place in network.places if place.turns == turns]
    nearest = min(near, key=lambda place: math.dist(place_centre(place), point), default=None)
    if nearest and (not network.tiles or math.dist(place_centre(nearest), point) < _SNAP_CELLS):
        return nearest
    east, south = place_centre(TilePlace(0, 0, turns))
    return TilePlace(round(point[0] - east), round(point[1] - south), turns)
