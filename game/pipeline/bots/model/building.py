"""Moves that add tiles, tanks, machines and upgrades."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from game.pipeline.actions import (
    BuyGovernmentTiles,
    BuyShopTiles,
    BuyUpgrade,
    Lay,
    TakeGiftTile,
    TakeMachine,
    TakeTank,
    TurnToken,
)
from game.pipeline.bots.model.caches import cached
from game.pipeline.bots.model.layout import Layout, unpacked
from game.pipeline.bots.model.position import DONE, Appraisal, Moves, Position
from game.pipeline.bots.model.rated_network import (
    SITING_BONUS,
    Capacity,
    tile_scorer,
    tile_search,
)
from game.pipeline.bots.model.terms import Offer, Terms
from game.pipeline.bots.model.tile_search import Growth, Laying, bits
from game.pipeline.bots.model.view import TableView, cached_in_view
from game.pipeline.names import QUADRANTS, SHOP_DISPLAYS, Space, TileDisplay, Upgrade
from game.pipeline.oil import CRUDE, GRADES, HIGH
from game.pipeline.perks import NO_GIFTS, Cards, Gifts, Perks
from game.pipeline.state import replaced, without
from game.pipeline.tiles import Cell, Tile, TilePlace

# These bound the moves tried. Larger purchases are seldom affordable, and can follow next turn.
_MOST_TANKS_AT_ONCE, _MOST_MACHINES_AT_ONCE = 4, 2
_UPGRADES_PAIRED = 3  # Pairs are made only of the upgrades that are best alone.
# The tank room that each pipeline wants, in barrels: a run and a half of its crude and its product,
# and a little for refining that further. Every grade wants some, so that none is ruled out.
_CRUDE_ROOM, _PRODUCT_ROOM, _NEXT_GRADE_ROOM, _ANY_ROOM = 1.4, 1.5, 0.5, 0.3


class TileBudget(NamedTuple):
    """How hard to look for tiles."""

    width: int  # Of the beam search.
    kept: int  # Layouts offered for each number of tiles, and places for a machine.


def lay_action(view: TableView, layout: Layout, laying: Laying) -> Lay:
    return _lay(view.tiles[laying.tile].tile, layout.origin, laying.cell, laying.turns)


@cached
def _lay(tile: Tile, origin: Cell, cell: int, turns: int) -> Lay:
    return Lay(tile, TilePlace(*unpacked(origin, cell), turns))


_take_tank, _take_machine = cached(TakeTank), cached(TakeMachine)  # Quicker than making one.


@cached_in_view
def growths(
    view: TableView, layout: Layout, bonus: int, groups: tuple[int, ...], most: int, width: int
) -> list[list[Growth]]:
    """The best ways to lay 1 tile, 2 tiles and so on up to `most`."""
    return list(itertools.islice(tile_search(view, bonus).levels(layout, groups, width), most))


def _growths(
    view: TableView, position: Position, groups: tuple[int, ...], most: int, width: int
) -> list[list[Growth]]:
    return growths(
        view, position.network.layout, position.perks.pipeline_bonus, groups, most, width
    )


def remove_tiles(view: TableView, position: Position, taken: int) -> None:
    """Takes a mask of tiles from a fresh copy, which opens their quadrant if the limit allows."""
    may_open, supply = _may_open(view, position), position.own_supply()
    supply.tiles &= ~taken
    for quadrant in QUADRANTS if may_open else ():
        if taken & view.display_masks[quadrant] and quadrant not in supply.open_quadrants:
            supply.open_quadrants += (quadrant,)
            supply.opened_this_year = True


def _grow(view: TableView, position: Position, growth: Growth) -> None:
    """Changes a fresh copy as taking and laying these tiles would."""
    position.set_layout(view, growth.layout)
    remove_tiles(view, position, growth.used)


def _bought(
    view: TableView,
    position: Position,
    purchase: BuyShopTiles | BuyGovernmentTiles,
    growth: Growth,
    price: int,
) -> Position:
    after = position.then(purchase, *[lay_action(view, growth.layout, at) for at in growth.layings])
    after.cash -= price
    _grow(view, after, growth)
    return after


def _may_open(view: TableView, position: Position) -> bool:
    return len(position.supply.open_quadrants) < view.terms.most_open[position.year - 1]


def government_moves(view: TableView, position: Position, budget: TileBudget) -> Iterator[Position]:
    """The best ways to buy and lay each affordable number of government tiles."""
    prices, supply = view.config.government.tile_prices, position.supply
    most = max([n for n, price in enumerate(prices, 1) if price <= position.cash], default=0)
    on_sale = QUADRANTS if _may_open(view, position) else supply.open_quadrants
    groups = _government_groups(view, on_sale, supply.tiles & ~view.shop_mask)
    levels = _growths(view, position, groups, most, budget.width)
    for price, level in zip(prices, levels, strict=False):
        found = ((_government_purchase(view, growth.used), growth) for growth in level)
        possible = ((purchase, growth) for purchase, growth in found if purchase)
        for purchase, growth in itertools.islice(possible, budget.kept * (price <= position.cash)):
            yield _bought(view, position, purchase, growth, price).done()


@cached_in_view
def _government_groups(
    view: TableView, quadrants: tuple[TileDisplay, ...], present: int
) -> tuple[int, ...]:
    """The masks of the tiles that can be bought together."""
    around = itertools.chain(*(view.neighbourhoods[quadrant] for quadrant in quadrants))
    return tuple(tiles & present for centre, tiles in around if centre & present)


@cached_in_view
def _government_purchase(view: TableView, tiles: int) -> BuyGovernmentTiles | None:
    """The action that buys some tiles, or None unless one of them touches all the rest."""
    for centre, neighbours in itertools.chain(*view.neighbourhoods.values()):
        if centre & tiles and neighbours & tiles == tiles:
            quadrant, slot, _ = view.tiles[centre.bit_length() - 1]
            others = tuple(view.tiles[other].slot for other in bits(tiles - centre))
            assert quadrant is not None
            return BuyGovernmentTiles(quadrant, slot, others)
    return None


@cached_in_view
def _shop_purchase(view: TableView, tiles: int) -> BuyShopTiles:
    return BuyShopTiles(tuple(view.tiles[bit].slot for bit in bits(tiles)))


def _shop_tile_moves(
    view: TableView, position: Position, shop: Space, budget: TileBudget
) -> Iterator[Position]:
    present = position.supply.tiles & view.display_masks[SHOP_DISPLAYS[shop]]
    prices = {n: price for n, price in view.config.shops.bundles.items() if price <= position.cash}
    levels = _growths(view, position, (present,), max(prices, default=0), (budget.width + 1) // 2)
    for count, level in enumerate(levels, 1):
        for growth in level[: (budget.kept + 1) // 2] if count in prices else ():
            yield _bought(view, position, _shop_purchase(view, growth.used), growth, prices[count])


@cached
def _rows_by_need(capacity: Capacity, tanks: tuple[int, ...]) -> list[int]:
    """The grades, by the room wanted for each tank. The half keeps an empty row finite."""
    wanted = [_ANY_ROOM] * len(GRADES)
    wanted[CRUDE] += _CRUDE_ROOM
    for _, reach in capacity.pipelines:
        if grade := reach[CRUDE]:
            wanted[CRUDE] += _CRUDE_ROOM
            wanted[grade] += _PRODUCT_ROOM
            wanted[min(HIGH, grade + 1)] += _NEXT_GRADE_ROOM
    return sorted(GRADES, key=lambda grade: -wanted[grade] / (tanks[grade] + 0.5))


def with_tank(position: Position, grade: int, gift: bool = False) -> Position:
    """Takes the cheapest tank. So does a gift, which leaves rivals the dearer ones."""
    price, space = position.supply.tanks[0]
    after = position.then(_take_tank(space, grade))
    after.cash -= 0 if gift else price
    after.tanks = replaced(position.tanks, grade, position.tanks[grade] + 1)
    after.own_supply().tanks = position.supply.tanks[1:]
    return after


def can_afford(position: Position, stock: tuple[Offer, ...]) -> bool:
    return bool(stock) and stock[0][0] <= position.cash


def _tank_moves(position: Position) -> list[Position]:
    found: list[Position] = []
    for _ in range(_MOST_TANKS_AT_ONCE):
        if not can_afford(position, position.supply.tanks):
            break
        by_need = _rows_by_need(position.network.all.capacity, position.tanks)
        if not found:
            found.append(with_tank(position, by_need[1]))
        found.append(position := with_tank(position, by_need[0]))
    return found


@cached_in_view
def _machine_sites(
    view: TableView, layout: Layout, bonus: int, count: int
) -> list[tuple[int, Layout]]:
    cells = tile_scorer(view, bonus, SITING_BONUS).machine_cells(layout)[:count]
    return [(cell, layout.with_machine(cell)) for cell in cells]


def _with_machine(
    view: TableView, position: Position, count: int, gift: bool = False
) -> Iterator[Position]:
    """A machine on each of the best sites. A gift takes the dearest, to leave one to buy."""
    stock, layout = position.supply.machines, position.network.layout
    if not (stock if gift else can_afford(position, stock)):
        return
    price, space = stock[-1] if gift else stock[0]
    for cell, cut in _machine_sites(view, layout, position.perks.pipeline_bonus, count):
        after = position.then(_take_machine(space, unpacked(layout.origin, cell)))
        after.cash -= 0 if gift else price
        after.own_supply().machines = without(stock, (price, space))
        after.set_layout(view, cut)
        yield after


def _machine_moves(view: TableView, position: Position, kept: int) -> list[Position]:
    found: list[Position] = []
    for _ in range(_MOST_MACHINES_AT_ONCE):
        if not position.network.unattached_profit:
            break
        if not (options := list(_with_machine(view, position, kept))):
            break
        found += options
        position, kept = options[0], 1
    return found


def shop_moves(
    view: TableView, position: Position, shop: Space, budget: TileBudget
) -> list[Position]:
    """The ways to use a shop: its tiles, its stock of tanks or machines, or both."""
    found = []
    for start in (position, *_shop_tile_moves(view, position, shop, budget)):
        if start is not position:
            found.append(start)
        if shop is Space.TANKS:
            found += _tank_moves(start)
        else:
            found += _machine_moves(view, start, budget.kept + (start is position))
    return [move.done() for move in found]


def _with_gift_tiles(
    view: TableView, position: Position, groups: list[int], count: int, width: int
) -> Position:
    present = tuple(group & position.supply.tiles for group in groups)
    levels = _growths(view, position, present, count, width)
    if not levels:
        return position
    growth, after = levels[-1][0], position.then()
    for laying in growth.layings:
        display, slot, _ = view.tiles[laying.tile]
        assert display is not None
        after.actions += (TakeGiftTile(display, slot), lay_action(view, growth.layout, laying))
    _grow(view, after, growth)
    return after


def _gift_quadrants(view: TableView, position: Position) -> list[int]:
    masks, supply = view.display_masks, position.supply
    opened = sum(masks[quadrant] for quadrant in supply.open_quadrants)
    if supply.opened_this_year or not _may_open(view, position):
        return [opened]
    return [opened | masks[quadrant] for quadrant in QUADRANTS]


def with_gifts(view: TableView, position: Position, gifts: Gifts, budget: TileBudget) -> Position:
    """Takes every gift. Tiles come first, because a machine can only get in their way."""
    if gifts.government_tiles:
        quadrants = _gift_quadrants(view, position)
        position = _with_gift_tiles(view, position, quadrants, gifts.government_tiles, budget.width)
    if gifts.shop_tiles:
        shops = view.shop_mask
        position = _with_gift_tiles(view, position, [shops], gifts.shop_tiles, budget.width)
    for _ in range(gifts.machines):
        position = next(_with_machine(view, position, 1, gift=True), position)
    for _ in range(min(gifts.tanks, len(position.supply.tanks))):
        position = with_tank(
            position, _rows_by_need(position.network.all.capacity, position.tanks)[0], gift=True
        )
    return position.then(DONE)


@cached_in_view
def _tokens_by_threat(view: TableView, own_seat: int) -> list[tuple[Upgrade, int]]:
    """The upgrades that rivals could buy next, the most threatening first.

    Each comes with the highest level that anyone holds.
    """
    state = view.state
    rivals = [player for seat, player in enumerate(state.players) if seat != own_seat]
    threats = {}
    for upgrade, _, _ in state.board.upgrades:
        levels = [rival.level(upgrade) for rival in rivals]
        if within_reach := [held for held in levels if view.has_card(upgrade, held)]:
            threats[upgrade] = max(within_reach)
    return [
        (upgrade, max(player.level(upgrade) for player in state.players))
        for upgrade in sorted(threats, key=lambda upgrade: -threats[upgrade])
    ]


@cached
def _upgraded(
    terms: Terms, held: Cards, perks: Perks, chosen: tuple[Upgrade, ...]
) -> tuple[tuple[BuyUpgrade, ...], Perks, Gifts]:
    """The actions that buy some upgrades, and the perks and gifts that follow."""
    gifts = NO_GIFTS
    for upgrade in chosen:
        level = terms.config.upgrades.levels[upgrade][held.count(upgrade) + 1]
        perks, gifts = perks.with_level(level), gifts.plus(level.gift)
    return tuple(map(BuyUpgrade, chosen)), perks, gifts


def _with_upgrades(
    view: TableView, position: Position, chosen: tuple[Upgrade, ...], budget: TileBudget
) -> Position:
    purchases, perks, gifts = _upgraded(view.terms, position.upgrades, position.perks, chosen)
    after = position.then(*purchases)
    after.upgrades, after.perks = position.upgrades + chosen, perks
    after.cash -= view.config.upgrades.price * len(chosen)
    after.set_layout(view, position.network.layout)
    face_up = tuple(upgrade for upgrade in position.supply.face_up if upgrade not in chosen)
    for threat, rival_level in _tokens_by_threat(view, view.state.turn.seat):
        # A token is turned down only against a rival who is further on with it.
        if threat in face_up and rival_level > position.upgrades.count(threat):
            after.actions += (TurnToken(threat),)
            face_up = without(face_up, threat)
            break
    after.own_supply().face_up = face_up
    after.done()
    return with_gifts(view, after, gifts, budget) if any(gifts) else after


def upgrade_moves(view: TableView, position: Position, budget: TileBudget) -> Moves:
    """Each upgrade on sale, and pairs of the best, with their gifts taken."""
    settings = view.config.upgrades
    if position.cash < settings.price:
        return
    on_sale = (u for u in position.supply.face_up if view.has_card(u, position.upgrades.count(u)))
    singles = {upgrade: _with_upgrades(view, position, (upgrade,), budget) for upgrade in on_sale}
    yield from singles.values()

    def pairs(appraised: list[float]) -> Iterator[Position]:
        worths = dict(zip(singles, appraised, strict=True))
        best = sorted(singles, key=lambda upgrade: -worths[upgrade])[:_UPGRADES_PAIRED]
        for pair in itertools.combinations(best, 2):
            yield _with_upgrades(view, position, pair, budget)

    if position.cash >= 2 * settings.price and min(settings.most_per_action, len(singles)) >= 2:
        yield Appraisal(list(singles.values()), pairs)
