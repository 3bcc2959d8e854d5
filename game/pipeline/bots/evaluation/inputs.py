"""Encodes positions as the inputs of the expert's neural network.

Some inputs are given for each colour, so that what is learned of one holds for the others. The
small divisors only bring inputs to about one size. Each part is packed into bytes and cached,
because most moves change few of them. Any change here needs the network trained anew.
"""

import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.pipeline.bots.evaluation.features import (
    best_worker_run,
    features_of,
)
from game.pipeline.bots.evaluation.packing import singles, singles_packer
from game.pipeline.bots.model.barrels import (
    BARRELS,
    COLOUR_OF,
    GRADE_OF,
    KIND,
    OF_COLOUR,
    OF_GRADE,
    Oil,
    by_colour_of,
    by_grade,
    refined_of,
)
from game.pipeline.bots.model.caches import cached, cached_for_search
from game.pipeline.bots.model.position import (
    DealRows,
    HeldContract,
    MarketOffers,
    Places,
    Position,
    position_of,
    turns_left,
    turns_left_in_year,
)
from game.pipeline.bots.model.rated_network import Capacity, RatedNetwork
from game.pipeline.bots.model.runs import kinds_lacking
from game.pipeline.bots.model.terms import Offer, Terms
from game.pipeline.bots.model.view import TableView, cached_in_view
from game.pipeline.names import INNER_SPACES, QUADRANTS, SHOP_DISPLAYS, Space, TileDisplay, Upgrade
from game.pipeline.oil import COLOURS, CRUDE, GRADES, HIGH, LOW, MID, Deal
from game.pipeline.perks import Cards
from game.pipeline.scoring import asked_pay
from game.pipeline.state import Turn

Array = NDArray[np.float32]

# Dollars are read in twenties, so that they are about as large as the counts.
DOLLARS = 20
MOST_TURNS = 17  # Left after the first turn of a default game. Longer games read as this.
_CASH_STEPS = (5, 15, 30, 80, 200, 400)  # From the price of a tile to plenty.
_REFINED = GRADES[LOW:]
_COLOURS = range(len(COLOURS))
# Puts a value for each kind of barrel in the order of the inputs: crude of every colour, then low…
_grade_by_grade = operator.itemgetter(*(KIND[c][grade] for grade in GRADES for c in _COLOURS))
_NEAREST_ORDERS = 2
# An order's distance is the barrels that it lacks, plus this for each grade beyond the network.
_GRADE_DISTANCE, _NO_ORDER_DISTANCE = 3, 12
_OTHER_CARDS = (
    "tanks",
    "top_upgrades",
    "contracts",
    "orders",
    "pipeline_kinds",
    "attached_pipeline_kinds",
    "deal_kinds",
)


class Inputs(NamedTuple):
    """The last axis is the input's. Any before it, the colour's apart, count positions."""

    by_colour: Array
    common: Array  # The score so far, the features, then the rest.


# Each input for every colour, then the next input; and those that are common.
_Part = tuple[bytes, bytes]


_NONE_LACKING = singles(*[0] * len(COLOURS))
_pack_places = singles_packer(len(Places._fields))


def _by_colour(rows: Iterable[Sequence[float]]) -> bytes:
    """Packs a row of inputs for each colour."""
    return singles(*itertools.chain(*zip(*rows, strict=True)))


def inputs_of(view: TableView, positions: Sequence[Position]) -> Inputs:
    """The inputs of positions that have equally many turns left."""
    terms, first, count = view.terms, positions[0], len(positions)
    table_by_colour, table = _table(view, view.state.turn.seat)
    time = _time(turns_left(view, first), turns_left_in_year(view, first), terms.years - first.year)
    by_colour: list[bytes] = []
    common: list[bytes] = []
    for position in positions:
        network, supply, upgrades = position.network, position.supply, position.upgrades
        runs_machines = position.perks.worker_runs_machine
        network_by_colour, of_network = _network(terms, network, runs_machines)
        oil_by_colour, held_by_grade, held_by_colour, refined = _oil(position.oil)
        contracts_by_colour, of_contracts, owed = _contracts(position.contracts)
        orders_by_colour, of_orders = _orders(terms, position.orders, refined, network.top)
        by_colour += (
            table_by_colour,
            network_by_colour,
            oil_by_colour,
            _markets(terms, position.markets),
            contracts_by_colour,
            _lacking(owed, held_by_colour) if owed else _NONE_LACKING,
            orders_by_colour,
        )
        common += (
            table,
            time,
            _pack_places(*position.places),
            _cash(terms, position.cash),
            of_network,
            _tanks(terms, position.tanks, held_by_grade),
            of_contracts,
            of_orders,
            _shops(terms, len(supply.tanks), supply.machines),
            _on_display(view, supply.tiles, supply.open_quadrants, upgrades, supply.face_up),
            _contracts_in_reach(terms, supply.contracts, network.top),
        )
    coloured = np.frombuffer(b"".join(by_colour), np.float32).reshape(count, -1, len(COLOURS))
    shared = np.frombuffer(b"".join(common), np.float32).reshape(count, -1)
    features = features_of(view, positions).astype(np.float32)
    features /= DOLLARS * terms.unit
    return Inputs(coloured.swapaxes(1, 2), np.concatenate((features, shared), axis=1))


@cached_in_view
def _table(view: TableView, own_seat: int) -> _Part:
    """What no move of one's own changes: the set-up, the rules and the rivals."""
    state, config, dollars = view.state, view.config, DOLLARS * view.terms.unit
    seats = [seat for seat in state.order if seat != own_seat]
    rivals = [position_of(view, state._replace(turn=Turn(seat))) for seat in seats]
    by_colour = []
    for colour in _COLOURS:
        made = [(BARRELS[KIND[colour][grade]],) for grade in _REFINED]
        sellers = [view.terms.rows[row].market for row in view.terms.rows_of[KIND[colour][CRUDE]]]
        beside = [state.board.across(market) for market in sellers if market is not Space.CRUDE]
        pipelines = [
            p for rival in rivals for p in rival.network.attached.pipelines if p.colour == colour
        ]
        by_colour.append(
            (
                *(cost / 2 for cost in view.terms.costs[colour]),
                view.terms.barrel_scores[KIND[colour][MID]] / dollars,
                *(view.terms.score(pipelines=one) / dollars for one in made),
                view.terms.score(attached=made[1]) / dollars,
                *(space in beside for space in INNER_SPACES),
                sum(pipeline.reach[CRUDE] for pipeline in pipelines) / 2,
                sum(rival.network.best[colour] for rival in rivals),
                sum(sum(rival.oil[OF_COLOUR[colour]][LOW:]) for rival in rivals) / 2,
            )
        )
    cards, variants = [config.valuation.cards[n] for n in state.board.cards], config.variants
    common = (
        len(rivals),
        variants.machines_block == "tile",
        variants.pipeline_runs_once_per == "turn",
        variants.deliveries_pay_by == "own_grade",
        *(state.board.across(Space.CRUDE) is space for space in INNER_SPACES),
        *(any(card.counts == counted and card.rate for card in cards) for counted in _OTHER_CARDS),
        *(max(rival.upgrades.count(upgrade) for rival in rivals) for upgrade in Upgrade),
        min(max(rival.cash for rival in rivals) / dollars, 3),
    )
    return _by_colour(by_colour), singles(*common)


@cached
def _time(turns: int, turns_in_year: int, years: int) -> bytes:
    steps = [turns >= step for step in range(2, MOST_TURNS + 1)]
    return singles(turns / 2, turns_in_year / 2, turns_in_year == 1, years, *steps)


@cached
def _cash(terms: Terms, cash: int) -> bytes:
    return singles(*[min(cash / terms.unit / step, 1) * 2 for step in _CASH_STEPS])


@cached
def _step_counts(attached: Capacity, every: Capacity) -> bytes:
    """For the attached pipelines and then for all: how many make each grade of each lower one."""
    steps = ((CRUDE, LOW), (CRUDE, MID), (CRUDE, HIGH), (LOW, MID), (LOW, HIGH), (MID, HIGH))
    counts = [[0] * 2 * len(steps) for _ in _COLOURS]
    for offset, capacity in ((0, attached), (len(steps), every)):
        for colour, reach in capacity.pipelines:
            for index, (grade, better) in enumerate(steps, offset):
                counts[colour][index] += reach[grade] >= better
    return _by_colour(counts)


@cached_for_search
def _network(terms: Terms, network: RatedNetwork, runs_machines: bool) -> _Part:
    layout, dollars = network.layout, DOLLARS * terms.unit
    by_worker = [0] * len(COLOURS)
    for colour, reach in best_worker_run(terms, network, runs_machines).pipelines:
        by_worker[colour] += reach[CRUDE]
    total, best, attached, joined = ([0.0] * len(COLOURS) for _ in range(4))
    for shape in network.shapes:
        if shape.potential:
            colour, potential = shape.colour, 2 * shape.potential / dollars
            total[colour] += potential
            if potential > best[colour]:
                best[colour] = potential
            if shape.is_attached:
                attached[colour] += potential
            if shape.is_joined:
                joined[colour] += 0.5
    prospects = [prospect / dollars for prospect in network.prospects]
    return (
        _step_counts(network.attached.capacity, network.all.capacity)
        + singles(*total, *best, *attached, *joined, *by_worker, *network.top, *prospects),
        singles(len(layout.machines), len(layout.tile_at) / 8, len(network.tile_runs)),
    )


@cached
def _oil(oil: Oil) -> tuple[bytes, tuple[int, ...], tuple[int, ...], Oil]:
    """Also gives the barrels of each grade and of each colour, and the refined ones."""
    by_colour = *_grade_by_grade(oil), *map(bool, oil[OF_GRADE[CRUDE]])
    return singles(*by_colour), by_grade(oil), by_colour_of(oil), refined_of(oil)


@cached
def _tanks(terms: Terms, tanks: tuple[int, ...], held: tuple[int, ...]) -> bytes:
    spaces = [count * terms.barrels_per_tank for count in tanks]
    room = list(map(operator.sub, spaces, held))
    return singles(*spaces, *room, *map(bool, spaces), *map(bool, room))


@cached_for_search
def _markets(terms: Terms, markets: MarketOffers) -> bytes:
    """For each kind of barrel, how many can be traded, and the sum of its rows' best prices."""
    counts, prices, dollars = [0.0] * len(BARRELS), [0.0] * len(BARRELS), DOLLARS * terms.unit
    for row, offers in zip(terms.rows, markets.offers, strict=True):
        if offers:
            counts[row.kind] += len(offers) / 2
            best_price, _ = offers[0]
            prices[row.kind] += best_price / dollars
    return singles(*_grade_by_grade(counts), *_grade_by_grade(prices))


def _asked(deals: Iterable[Deal | None]) -> list[list[int]]:
    """How many barrels some deals ask for, by colour and refined grade."""
    counts = [[0] * len(_REFINED) for _ in _COLOURS]
    for deal in deals:
        for barrel in deal or ():
            counts[barrel.colour.number][barrel.grade - LOW] += 1
    return counts


@cached
def _lacking(owed: tuple[int, ...], held: tuple[int, ...]) -> bytes:
    return singles(*[max(0, due - barrels) for due, barrels in zip(owed, held, strict=True)])


@cached
def _contracts(contracts: tuple[HeldContract, ...]) -> tuple[bytes, bytes, tuple[int, ...]]:
    """What does not depend on the oil, and the barrels of each colour that are due, if any."""
    due = _asked(contract.due for contract in contracts)
    yearly = _asked(contract.asks for contract in contracts)
    unfinished = sum(bool(contract.open_slots) for contract in contracts)
    common = len(contracts), unfinished, sum(contract.filling for contract in contracts)
    owed = tuple(map(sum, due)) if unfinished else ()
    return _by_colour((*due[c], *yearly[c]) for c in _COLOURS), singles(*common), owed


@cached
def _orders(terms: Terms, orders: DealRows, oil: Oil, top: tuple[int, ...]) -> _Part:
    """The nearest orders, and the colours that the very nearest lacks."""
    found = []
    for asks in orders:
        lacking = kinds_lacking(oil, asks)
        beyond = max([0, *[GRADE_OF[kind] - top[COLOUR_OF[kind]] for kind in lacking]])
        found.append(
            (len(lacking) + _GRADE_DISTANCE * beyond, -_order_pay(terms, asks), beyond, lacking)
        )
    found.sort()
    common = [len(found), sum(-pay for _, pay, beyond, _ in found if not beyond) / 4]
    found += [(_NO_ORDER_DISTANCE, 0, 0, ())] * _NEAREST_ORDERS
    for distance, pay, _, _ in found[:_NEAREST_ORDERS]:
        common += (4 / (1 + distance), -pay / (1 + distance))
    *_, lacking = found[0]
    nearest = [COLOUR_OF[kind] for kind in lacking]
    asked = _orders_asked(orders)
    return _by_colour((*asked[c], nearest.count(c)) for c in _COLOURS), singles(*common)


@cached
def _order_pay(terms: Terms, asks: Deal) -> float:
    return asked_pay([asks], terms.config.orders.pay) / (DOLLARS * terms.unit)


@cached
def _orders_asked(orders: DealRows) -> list[list[int]]:
    return _asked(orders)


@cached
def _shops(terms: Terms, tank_count: int, machines: tuple[Offer, ...]) -> bytes:
    dollars = DOLLARS * terms.unit
    cheapness = dollars / (dollars / 2 + machines[0][0]) if machines else 0
    return singles(tank_count / 2, len(machines), cheapness)


@cached_in_view
def _on_display(
    view: TableView,
    tiles: int,
    opened: tuple[TileDisplay, ...],
    upgrades: Cards,
    face_up: tuple[Upgrade, ...],
) -> bytes:
    return singles(*_tiles_left(view, tiles, opened), *_upgrades_open(view, upgrades, face_up))


@cached_in_view
def _tiles_left(view: TableView, tiles: int, opened: tuple[TileDisplay, ...]) -> list[float]:
    """In each shop, in the open quadrants, and in all quadrants."""
    left = {display: (tiles & mask).bit_count() for display, mask in view.display_masks.items()}
    in_shops = [left[shop] / 2 for shop in SHOP_DISPLAYS.values()]
    return [*in_shops, *(sum(map(left.__getitem__, each)) / 4 for each in (opened, QUADRANTS))]


@cached_in_view
def _upgrades_open(view: TableView, upgrades: Cards, face_up: tuple[Upgrade, ...]) -> list[bool]:
    """For each type, whether its next card is left, and whether it can be bought this year."""
    found: list[bool] = []
    for upgrade in Upgrade:
        is_left = view.has_card(upgrade, upgrades.count(upgrade))
        found += (is_left, is_left and upgrade in face_up)
    return found


@cached
def _contracts_in_reach(terms: Terms, shown: DealRows, top: tuple[int, ...]) -> bytes:
    in_reach = (asks for asks in shown if all(b.grade <= top[b.colour.number] for b in asks))
    return singles(asked_pay(in_reach, terms.config.contracts.pay) / (DOLLARS * terms.unit) / 2)
