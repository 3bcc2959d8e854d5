"""Every piece that a position puts on the table, and where. Nothing here draws."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from game.desktop.pipeline import cards, models, signs
from game.desktop.pipeline import floorplan as floor
from game.desktop.pipeline import targets as at
from game.desktop.pipeline.boards import barrel_seat
from game.desktop.pipeline.pipes import PIPE_HEIGHT, TILE_HEIGHT, place_centre, tile_mesh
from game.desktop.rect import Rect
from game.desktop.render.meshes import Mesh
from game.pipeline.config import Config
from game.pipeline.names import MARKETS, QUADRANTS, UPGRADE_LEVELS, Display, Space
from game.pipeline.oil import COLOURS, Colour
from game.pipeline.play import deliveries, government
from game.pipeline.preview import longest_pipelines
from game.pipeline.scoring import asked_pay
from game.pipeline.state import Contract, Player, State, UpgradePile
from game.pipeline.tiles import Tile
from game.pipeline.values import Rated
from game.pipeline.words.cards import card_text, upgrade_text

CARD_HEIGHT = 2.4
# Poses in this zone are in cells of the network's grid, and all others in table units.
NETWORK_ZONE = "network"
FARM_ZONE = "farm"
_WORKER_WIDTH = 21


class Solid(NamedTuple):
    make: Callable[..., Mesh]
    arguments: tuple[Any, ...] = ()


class Face(NamedTuple):
    """A card, painted on a canvas of its size."""

    paint: Callable[..., None]
    arguments: tuple[Any, ...]
    width: float
    height: float


class Pose(NamedTuple):
    x: float
    y: float
    z: float
    size: float
    heading_deg: float = 0


class Piece(NamedTuple):
    # Pieces with one name can stand in for each other: when one goes and one comes, it has moved.
    name: Hashable
    model: Solid | Face
    pose: Pose
    zone: str  # Solids of one zone are drawn as one mesh.


def _card(name: Hashable, rect: Rect, paint: Callable[..., None], *arguments: Any) -> Piece:
    face = Face(paint, arguments, round(rect.width, 1), round(rect.height, 1))
    return Piece(name, face, Pose(*rect.centre, 0, rect.width), "cards")


def barrel_piece(colour: Colour, pose: Pose, zone: str) -> Piece:
    return Piece(colour, Solid(models.barrel_mesh, (colour,)), pose, zone)


def _loose_tile(tile: Tile, rect: Rect, zone: str, z: float = 0) -> Piece:
    is_upright = rect.height > rect.width
    pose = Pose(*rect.centre, z, min(rect.width, rect.height) * 0.93, -90 * is_upright)
    return Piece(tile, Solid(tile_mesh, (tile, False)), pose, zone)


def quadrant_status(config: Config, state: State, quadrant: Display) -> str:
    if quadrant in state.board.open_quadrants:
        return "Open"
    return "Unused" if quadrant in government.quadrants_on_sale(config, state) else "Closed"


def contract_status(player: Player, contract: Contract) -> str:
    if contract.deferred:
        return "Later"
    held = deliveries.refined_barrels(player)
    wanted = (contract.asks[slot] for slot in deliveries.open_slots(player.perks, contract))
    if any(barrel.stands_in_for(asked) for asked in wanted for barrel in held):
        return "Fill"
    return "Done" if contract.is_complete else "Due"


class Arrangement:
    """A position, with one player's network and mat in view."""

    def __init__(self, config: Config, state: State, seat: int, printed: floor.Spots) -> None:
        self.config, self.state, self.seat = config, state, seat
        self.player = state.players[seat]
        personal = floor.personal_spots(config, state, seat, printed)
        self.spots = printed | floor.dealt_spots(state) | personal

    @cached_property
    def pieces(self) -> list[Piece]:
        return [
            *self._markets(),
            *self._shops(),
            *self._deals(),
            *self._set_up(),
            *self._sheet_headers(),
            *self._network(),
            *self._farm(),
            *self._own_cards(),
            *(self.worker(seat) for seat in range(len(self.state.players))),
        ]

    @cached_property
    def longest(self) -> dict[Colour, Rated | None]:
        return longest_pipelines(self.config, self.state, self.seat)

    def stored(self, target: at.OwnBarrel) -> Piece:
        cell = self.spots[target]
        pose = Pose(*cell.centre, models.TANK_FLOOR * cell.width * 3, cell.width * 0.98)
        return barrel_piece(target.barrel.colour, pose, FARM_ZONE)

    def _markets(self) -> Iterator[Piece]:
        for market in MARKETS:
            for row in self.state.rows(market):
                for space, colour in enumerate(row.oil):
                    if colour:
                        x, y, side = barrel_seat(
                            self.spots[at.MarketSpace(market, row.kind, space)]
                        )
                        yield barrel_piece(colour, Pose(x, y, 0, side), market)

    def _shops(self) -> Iterator[Piece]:
        board = self.state.board
        for display in Display:
            for slot, tile in enumerate(board.display(display)):
                if tile:
                    yield _loose_tile(tile, self.spots[at.DisplaySlot(display, slot)], display)
        for shop, shelf, mesh in (
            (Space.TANKS, board.tanks, models.tank_mesh),
            (Space.MACHINES, board.machines, models.machine_mesh),
        ):
            for space in (space for space, is_there in enumerate(shelf.stocked) if is_there):
                cell = self.spots[at.ShelfSpace(shop, space)]
                yield Piece(shop, Solid(mesh), Pose(*cell.centre, 0, cell.width * 0.92), shop)
        for quadrant in QUADRANTS:
            status = quadrant_status(self.config, self.state, quadrant)
            sign = at.QuadrantSign(quadrant)
            yield _card(sign, self.spots[sign], cards.paint_quadrant_sign, quadrant, status)

    def _deals(self) -> Iterator[Piece]:
        board, config = self.state.board, self.config
        for is_order, rates in ((False, config.contracts.pay), (True, config.orders.pay)):
            for row, deals in enumerate(board.deals(is_order)):
                for slot, asks in enumerate(deals):
                    if asks:
                        rect = self.spots[at.DealSlot(row, slot, is_order)]
                        yield _card(asks, rect, cards.paint_deal, asks, asked_pay([asks], rates))
        for row, top in enumerate(each.top for each in board.contracts):
            if top:
                pay = asked_pay([top], config.contracts.pay)
                yield _card(
                    top, self.spots[at.ContractStack(row)], cards.paint_deal, top, pay, True
                )

    def _set_up(self) -> Iterator[Piece]:
        board, valuation = self.state.board, self.config.valuation
        for space in map(at.ActionSpace, board.inner):
            yield _card(space, self.spots[space], cards.paint_action_tile, space.space)
        for row, costs in zip(map(at.CostRow, COLOURS), board.costs, strict=False):
            yield _card(row, self.spots[row], cards.paint_costs, row.colour, costs)
        for pile in board.upgrades:
            yield from self._upgrade(pile)
        for target, rect in self.spots.items():
            if isinstance(target, at.ValuationCard):
                card = valuation.cards[target.number] if target.number else valuation.tile
                words = valuation_title(target), "", card_text(card)
                yield _card(target, rect, cards.paint_text_card, *words, signs.MOSS)

    def _sheet_headers(self) -> Iterator[Piece]:
        upgrades = self.config.upgrades
        terms = f"${upgrades.price} each, up to {upgrades.most_per_action} in an action"
        for area, *words in (
            (floor.UPGRADES, "Upgrades", terms, signs.UPGRADE_VIOLET),
            (floor.VALUATION, "Valuation", "scored at the end of the game", signs.MOSS),
        ):
            yield _card(area, area._replace(height=floor.HEADER), cards.paint_header, *words)

    def _upgrade(self, pile: UpgradePile) -> Iterator[Piece]:
        upgrade, token = pile.upgrade, at.UpgradeToken(pile.upgrade)
        yield _card(token, self.spots[token], cards.paint_upgrade_token, upgrade, pile.face_up)
        cells = self.spots[at.UpgradeCards(upgrade)].columns(len(UPGRADE_LEVELS), 6)
        for level, left, cell in zip(UPGRADE_LEVELS, pile.cards, cells, strict=True):
            note = f"{left} left" if left else "none left"
            words = f"Level {level}", note, upgrade_text(self.config, upgrade, level)
            colour = signs.UPGRADE_VIOLET if left and pile.face_up else "#6b7280"
            yield _card((upgrade, level), cell, cards.paint_text_card, *words, colour)

    def _network(self) -> Iterator[Piece]:
        network = self.player.network
        for tile, place in network.tiles:
            pose = Pose(*place_centre(place), 0, 1, -90 * place.turns)
            yield Piece(tile, Solid(tile_mesh, (tile, True)), pose, NETWORK_ZONE)
        for cell in network.machines:
            pose = Pose(*cell, TILE_HEIGHT + 0.07, 1.04)
            yield Piece(Space.MACHINES, Solid(models.machine_mesh), pose, NETWORK_ZONE)
        for target, rect in self.spots.items():
            if isinstance(target, at.HandTile):
                yield _loose_tile(target.tile, rect, "hand", z=24)

    def _farm(self) -> Iterator[Piece]:
        for grade, count in enumerate(self.player.tanks):
            for cell in floor.tank_cells(self.spots[at.TankRow(grade)], count):
                pose = Pose(*cell.centre, 0, cell.width * 0.95)
                yield Piece(Space.TANKS, Solid(models.tank_mesh), pose, FARM_ZONE)
        yield from (self.stored(spot) for spot in self.spots if isinstance(spot, at.OwnBarrel))

    def _own_cards(self) -> Iterator[Piece]:
        player = self.player
        for index, contract in enumerate(player.contracts):
            rect, words = self.spots[at.OwnContract(index)], contract_status(player, contract)
            face = Face(cards.paint_own_contract, (contract, words), *floor.OWN_CONTRACT_SIZE)
            yield Piece(contract.asks, face, Pose(*rect.centre, 0, rect.width), "cards")
            for slot, barrel in enumerate(contract.filled):
                if barrel:
                    cell = self.spots[at.OwnContract(index, slot)]
                    x, y = cell.centre[0], cell.y + cell.height * 0.38
                    pose = Pose(x, y, CARD_HEIGHT, cell.width * 0.84)
                    yield barrel_piece(barrel.colour, pose, "delivered")
        for upgrade in dict.fromkeys(player.upgrades):
            rect, level = self.spots[at.OwnUpgrade(upgrade)], player.level(upgrade)
            yield _card(upgrade, rect, cards.paint_own_upgrade, upgrade, level)

    def worker(self, seat: int) -> Piece:
        worker, model = self.state.players[seat].worker, Solid(models.worker_mesh, (seat,))
        area = Rect.around(*floor.MAP.centre, floor.ARM_WIDTH - 20, floor.ARM_HEIGHT)
        if worker and worker.quadrant and worker.at is not None:
            area = self.spots[at.DisplaySlot(worker.quadrant, worker.at)]
        elif worker and worker.at is not None and seat == self.seat:
            network = self.player.network
            if worker.space is Space.OWN_MACHINE:
                pose = Pose(*network.machines[worker.at], 0.5, 0.42)
            else:
                x, y = place_centre(network.tiles[worker.at].place)
                pose = Pose(x, y, PIPE_HEIGHT, 0.42)
            return Piece(("worker", seat), model, pose, NETWORK_ZONE)
        elif worker:
            area = self.spots.get(at.ActionSpace(worker.space), area)
        # Each seat has its own corner, which keeps the workers off each other and off the print.
        south, east = divmod(seat, 2)
        x = area.right - 6 if east else area.x + 6
        y = area.bottom - 8 if south else area.y + 16
        return Piece(("worker", seat), model, Pose(x, y, CARD_HEIGHT, _WORKER_WIDTH), "workers")


def valuation_title(card: at.ValuationCard) -> str:
    return f"Card {card.number}" if card.number else "Valuation tile"
