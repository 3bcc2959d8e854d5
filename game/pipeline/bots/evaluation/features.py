"""A position's score so far, and the hand-made features that predict what it will add.

Features are in dollars, or in `Terms.unit`, so that they follow house rules. The constants only
shape them: the weights in `weights.yaml` were fitted afterwards, so a change needs a new fit. Each
group is cached as bytes, because most moves change few of them.
"""

import functools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from game.pipeline.bots.evaluation.packing import doubles, doubles_packer
from game.pipeline.bots.evaluation.scores import (
    deals_score,
    equipment_score,
    oil_score,
    penalty_cost,
    pipelines_score,
)
from game.pipeline.bots.model.barrels import BARRELS, GRADE_OF, KIND, OF_GRADE, Oil, refined_of
from game.pipeline.bots.model.caches import cached, cached_for_search
from game.pipeline.bots.model.position import (
    DealRows,
    HeldContract,
    MarketOffers,
    Position,
    market_offers,
    turns_left_in_year,
)
from game.pipeline.bots.model.rated_network import (
    NO_CAPACITY,
    Capacity,
    RatedNetwork,
    worker_groups,
)
from game.pipeline.bots.model.runs import greedy_run
from game.pipeline.bots.model.terms import Terms
from game.pipeline.bots.model.trading import nearest_order, orders_within_reach
from game.pipeline.bots.model.view import TableView, cached_in_view
from game.pipeline.names import TOP_LEVEL, UPGRADE_LEVELS, Upgrade
from game.pipeline.oil import COLOURS, CRUDE, MID, Deal
from game.pipeline.perks import Cards, Perks
from game.pipeline.scoring import asked_pay

_NETWORK_FEATURES = (
    "constant",
    "step_costs",  # The sum of the refinement markers.
    "best_rate",  # A rate is dollars a turn from running steadily.
    "machine_rate",
    "worker_rate",
    "rate_if_attached",  # If every pipeline had a machine.
    "attached_profit",
    "unattached_profit",
    "potential",
    "colour_spread",  # The best pipeline of each colour.
    "first_profit",  # The profit up to a cap: a first working pipeline matters most.
    "network_score",
    "potential_score",
    "crude_tanks",
    "product_tanks",
    "spare_tanks",
    *(f"{upgrade}_{level}" for upgrade in Upgrade for level in UPGRADE_LEVELS),
)
_OIL_FEATURES = ("next_run", "run_after", "useful_crude", "idle_crude", "stock_score")
_MARKET_FEATURES = ("stock_premium", "best_sale", "demand", "order_progress", "orders_in_reach")
_CONTRACT_FEATURES = ("due", "due_late", "due_beyond_reach", "future_pay", "future_beyond_reach")
_CASH_FEATURES = ("cash_to_20", "cash_to_50", "cash_to_120", "cannot_run", "penalty_step")
_UPGRADE_FEATURES = (*(f"{upgrade}_on_track" for upgrade in Upgrade), "top_level_score")
FEATURES = (
    *_NETWORK_FEATURES,
    *_UPGRADE_FEATURES,
    *_OIL_FEATURES,
    *_MARKET_FEATURES,
    *_CONTRACT_FEATURES,
    *_CASH_FEATURES,
)

# Cash counts up to each of these, because the first dollars are worth the most.
_CASH_STEPS = (20, 50, 120)
# A thing that is counted, such as a tank, is worth so many units, to be as large as the dollars.
_PIECE_UNITS = 20
# Each further pipeline of one colour sells at this share of the price, as its markets fill.
_CROWDING = 0.85
# About what one visit can sell: to one market, and to all three with Refined Markets 2.
_BARRELS_IN_A_SALE, _BARRELS_IN_A_WIDE_SALE = 4, 7
# Beyond these, tanks and crude mostly stand idle, and count under other features.
_USEFUL_CRUDE_TANKS, _USEFUL_PRODUCT_TANKS, _RUNS_OF_USEFUL_CRUDE = 4, 2, 3
_BEST_BIDS = 4  # Demand is the mean of the prices that one sale's worth of barrels would get.
# A pipeline that needs the worker runs in about this share of turns when a contract is due.
_WORKER_RUNS_PER_TURN = 0.7
_MOST_TURNS_LATE = 2.0  # A contract that is later than this is lost all the same.

Features = NDArray[np.float64]  # A row for each position: its score so far, then `FEATURES`.


@cached
def _income_per_turn(
    terms: Terms, capacity: Capacity, tanks: tuple[int, ...], perks: Perks, by_worker: bool
) -> float:
    """Dollars a turn from running these pipelines steadily, with the actions that trading takes."""
    per_tank = terms.barrels_per_tank
    room = [count * per_tank for count in tanks]
    crowding, earned, barrels, stored = [1.0] * len(COLOURS), 0.0, 0, set()
    made = [(colour, reach[CRUDE]) for colour, reach in capacity.pipelines]
    for colour, grade in sorted(made, key=lambda each: -each[1]):
        for _ in range(perks.barrels_per_pipeline):
            while grade and not room[grade]:
                grade -= 1
            if grade and barrels < room[CRUDE]:
                room[grade] -= 1
                earned += terms.margins[KIND[colour][grade]] * crowding[colour]
                crowding[colour] *= _CROWDING
                barrels += 1
                stored.add(grade)
    if not barrels:
        return 0.0
    in_a_sale = _BARRELS_IN_A_WIDE_SALE if perks.visits_all_markets else _BARRELS_IN_A_SALE
    storage = sum(tanks[grade] for grade in stored) * per_tank
    actions = barrels / room[CRUDE] + barrels / min(storage, in_a_sale) + by_worker
    turns = actions / (2 if perks.two_main_actions else 1)
    earned += barrels * perks.refined_price_rise - (0 if by_worker else perks.machine_phase_fee)
    runs = 2 if perks.early_machine_phase and not by_worker else 1
    # A smooth maximum of the two limits on the pace: machine phases, and actions for trading.
    return max(0.0, earned) / math.hypot(1 / runs, turns)


@cached
def _mid_pipeline_score(terms: Terms) -> float:
    """The mean final score of an attached mid-grade pipeline."""
    made = BARRELS[OF_GRADE[MID]]
    return terms.score(pipelines=made, attached=made) / len(made)


@cached_in_view
def _upgrade_features(
    view: TableView, upgrades: Cards, face_up: tuple[Upgrade, ...], years: int
) -> bytes:
    """The levels held of upgrades whose top can still be reached, at one level a year."""
    piece, levels = _PIECE_UNITS * view.terms.unit, []
    for upgrade in Upgrade:
        held, pile = upgrades.count(upgrade), view.state.board.pile(upgrade)
        in_time = held < TOP_LEVEL <= held + years + (upgrade in face_up)
        levels.append(held if pile and in_time and all(pile.cards[held:]) else 0)
    top_score = equipment_score(view.terms, 0, (Upgrade.HR,) * TOP_LEVEL)
    return doubles(*(piece * held for held in levels), top_score * sum(levels) / TOP_LEVEL)


@cached_for_search
def best_worker_run(terms: Terms, network: RatedNetwork, runs_machines: bool) -> Capacity:
    """The pipelines of the worker's most profitable run."""
    groups = worker_groups(network, runs_machines)
    if not groups:
        return NO_CAPACITY
    return max([group.capacity for _, group in groups], key=functools.partial(_margin, terms))


@cached
def _margin(terms: Terms, capacity: Capacity) -> float:
    return sum(terms.margins[KIND[colour][reach[CRUDE]]] for colour, reach in capacity.pipelines)


@cached
def _levels(terms: Terms, upgrades: Cards) -> bytes:
    piece = _PIECE_UNITS * terms.unit
    return doubles(*(piece * (upgrades.count(u) >= n) for u in Upgrade for n in UPGRADE_LEVELS))


@cached
def _production(
    terms: Terms,
    every: Capacity,
    attached: Capacity,
    worker_run: Capacity,
    tanks: tuple[int, ...],
    perks: Perks,
) -> tuple[int, bytes, bytes]:
    """What most tiles leave unchanged: the pipelines' score, and the features around theirs."""
    piece = _PIECE_UNITS * terms.unit
    by_machine = _income_per_turn(terms, attached, tanks, perks, False)
    by_worker = _income_per_turn(terms, worker_run, tanks, perks, True)
    if_attached = _income_per_turn(terms, every, tanks, perks, False)
    crude_tanks = min(tanks[CRUDE], _USEFUL_CRUDE_TANKS)
    made = {reach[CRUDE] for _, reach in every.pipelines} - {CRUDE}
    product_tanks = sum([min(tanks[grade], _USEFUL_PRODUCT_TANKS) for grade in made])
    spare_tanks = sum(tanks) - crude_tanks - product_tanks
    return (
        pipelines_score(terms, every, attached),
        doubles(
            piece,
            terms.unit * sum(map(sum, terms.costs)),
            max(by_machine, by_worker),
            by_machine,
            by_worker,
            if_attached,
        ),
        doubles(piece * crude_tanks, piece * product_tanks, piece * spare_tanks),
    )


@cached_for_search
def _network_features(
    terms: Terms, network: RatedNetwork, tanks: tuple[int, ...], upgrades: Cards, perks: Perks
) -> tuple[int, bytes, Capacity]:
    """Its score, its features, and what it usually runs: its machines, or the worker's best."""
    piece = _PIECE_UNITS * terms.unit
    attached = network.attached.capacity
    worker_run = best_worker_run(terms, network, perks.worker_runs_machine)
    score, rates, of_tanks = _production(
        terms, network.all.capacity, attached, worker_run, tanks, perks
    )
    score += equipment_score(terms, sum(tanks), upgrades)
    of_pipelines = doubles(
        network.attached_profit,
        network.unattached_profit,
        network.potential,
        sum(network.prospects),
        min(network.attached_profit + network.unattached_profit, 2 * piece),
        score,
        network.potential * _mid_pipeline_score(terms) / piece,
    )
    features = rates + of_pipelines + of_tanks + _levels(terms, upgrades)
    return score, features, attached if attached.pipelines else worker_run


@cached_for_search
def _oil_features(
    terms: Terms,
    capacity: Capacity,
    best_grades: tuple[int, ...],
    oil: Oil,
    tanks: tuple[int, ...],
    per_pipeline: int,
) -> tuple[int, float, bytes, Oil, Oil]:
    """The oil's score, the gain of its next run, its features, its crude and the rest of it."""
    refined_once, loads, first_gain = greedy_run(terms, capacity, oil, tanks, per_pipeline, False)
    second_gain = 0.0
    if loads:
        _, _, second_gain = greedy_run(terms, capacity, refined_once, tanks, per_pipeline, False)
    score, crude, refined = _stock(terms, oil)
    useful, idle = _crude_worths(terms, best_grades, crude, per_pipeline)
    return score, first_gain, doubles(first_gain, second_gain, useful, idle, score), crude, refined


@cached
def _stock(terms: Terms, oil: Oil) -> tuple[int, Oil, Oil]:
    """The oil's score, its crude by colour, and the rest of it."""
    return oil_score(terms, oil), oil[OF_GRADE[CRUDE]], refined_of(oil)


@cached
def _crude_worths(
    terms: Terms, best_grades: tuple[int, ...], crude: Oil, per_pipeline: int
) -> tuple[float, float]:
    """Of the crude that will be used, and of the rest."""
    useful = idle = 0.0
    for colour, (best, held) in enumerate(zip(best_grades, crude, strict=True)):
        most = _RUNS_OF_USEFUL_CRUDE * per_pipeline if best else 0
        useful += min(held, most) * terms.margins[KIND[colour][best]]
        idle += max(0, held - most) * terms.prices[KIND[colour][CRUDE]]
    return useful, idle


@cached_for_search
def _refined_rows(terms: Terms, markets: MarketOffers) -> MarketOffers:
    """The markets without their crude, so that a purchase of crude leaves this key as it was."""
    rows = zip(terms.rows, markets.offers, strict=True)
    return market_offers(tuple([offers if row.grade else () for row, offers in rows]))


@cached_for_search
def _bids(terms: Terms, markets: MarketOffers) -> list[list[int]]:
    """For each refined kind, the prices open to it in all markets, best first."""
    bids: list[list[int]] = [[] for _ in BARRELS]
    for row, offers in zip(terms.rows, markets.offers, strict=True):
        if offers and row.grade:
            bids[row.kind] += [price for price, _ in offers]
    for kind in range(len(BARRELS)):
        if GRADE_OF[kind]:
            bids[kind] = sorted(bids[kind] + bids[kind - 1], reverse=True)
    return bids


@cached_for_search
def _stock_premiums(terms: Terms, refined: Oil, markets: MarketOffers) -> tuple[float, float]:
    """What selling would add to the stock's score: at all markets, and at the best one."""
    bids, scores = _bids(terms, markets), terms.barrel_scores
    total = 0.0
    at_market = dict.fromkeys(terms.rows_at, 0.0)
    for kind, count in enumerate(refined):
        if count:
            total += sum([max(0, price - scores[kind]) for price in bids[kind][:count]])
            for index in terms.rows_of[kind]:
                premiums = [
                    max(0, price - scores[kind]) for price, _ in markets.offers[index][:count]
                ]
                at_market[terms.rows[index].market] += sum(premiums)
    return total, max(at_market.values())


@cached_for_search
def _demand(terms: Terms, best: tuple[int, ...], markets: MarketOffers) -> float:
    bids = _bids(terms, markets)
    return (
        sum(sum(bids[KIND[colour][grade]][:_BEST_BIDS]) for colour, grade in enumerate(best))
        / _BEST_BIDS
    )


@cached_for_search
def _market_features(
    terms: Terms,
    best: tuple[int, ...],
    top: tuple[int, ...],
    refined: Oil,
    markets: MarketOffers,
    orders: DealRows,
) -> bytes:
    return doubles(
        *_stock_premiums(terms, refined, markets),
        _demand(terms, best, markets),
        nearest_order(terms, refined, orders, top)[0],
        sum(pay for _, pay in orders_within_reach(terms, orders, top)) / _BEST_BIDS,
    )


@cached
def _lateness(
    terms: Terms, runs: tuple[int, ...], attached: Capacity, crude: Oil, turns: int
) -> bytes:
    """How late the `runs` that each colour is due will be, with so many `turns` left this year."""
    piece, late = _PIECE_UNITS * terms.unit, 0.0
    for colour, needed in enumerate(runs):
        if needed:
            lines = [each for each, _ in attached.pipelines].count(colour)
            turns_needed = needed / (lines or _WORKER_RUNS_PER_TURN) + (crude[colour] < needed)
            late += piece * min(_MOST_TURNS_LATE, max(0.0, turns_needed + 1 - turns))
    return doubles(late)


@cached
def _obligations(
    terms: Terms,
    contracts: tuple[HeldContract, ...],
    filled: tuple[Deal, ...],
    best: tuple[int, ...],
    top: tuple[int, ...],
    years: int,
) -> tuple[int, bytes, bytes, tuple[int, ...]]:
    """The deals' score, the features before and after `due_late`, and any runs that are due."""
    due = beyond = future_pay = future_beyond = 0.0
    runs = [0] * len(COLOURS)
    for contract in contracts:
        owed, out_of_reach, pay, short, colours = _obligation(terms, contract, best, top, years)
        due, beyond = due + owed, beyond + out_of_reach
        future_pay, future_beyond = future_pay + pay, future_beyond + short
        for colour in colours:
            runs[colour] += 1
    score = deals_score(terms, tuple(contract.asks for contract in contracts), filled)
    runs_due = tuple(runs) if any(runs) else ()
    return score, doubles(due), doubles(beyond, future_pay, future_beyond), runs_due


@cached
def _obligation(
    terms: Terms, contract: HeldContract, best: tuple[int, ...], top: tuple[int, ...], years: int
) -> tuple[float, float, float, float, list[int]]:
    """One contract's features but for `due_late`, and the colour of each run that it is due."""
    piece, rates, asks = _PIECE_UNITS * terms.unit, terms.config.contracts.pay, contract.asks
    shortfalls = [max(0, barrel.grade - top[barrel.colour.number]) for barrel in asks]
    is_beyond = any(shortfalls[slot] for slot in contract.open_slots)
    due, runs = () if is_beyond else contract.due, []
    for barrel in due:
        runs += [barrel.colour.number] * (1 + (barrel.grade > best[barrel.colour.number]))
    future_pay = years * asked_pay([asks], rates) / (1 + max(shortfalls))
    future_beyond = piece * max(shortfalls) if years else 0
    return asked_pay([due], rates), piece * is_beyond, future_pay, future_beyond, runs


@cached
def _cash_features(terms: Terms, cash: int) -> bytes:
    return doubles(*[min(cash, step * terms.unit) for step in _CASH_STEPS])


_pack_one, _pack_two = doubles_packer(1), doubles_packer(2)
_NOT_LATE = doubles(0)


def features_of(view: TableView, positions: Sequence[Position]) -> Features:
    """The features of positions that have equally many turns left."""
    terms, first = view.terms, positions[0]
    turns, years = turns_left_in_year(view, first), terms.years - first.year
    parts: list[bytes] = []
    for position in positions:
        network, oil, cash, perks = position.network, position.oil, position.cash, position.perks
        best, top, attached = network.best, network.top, network.attached.capacity
        tanks, upgrades = position.tanks, position.upgrades
        built_score, built, run = _network_features(terms, network, tanks, upgrades, perks)
        stock_score, next_run, stock, crude, refined = _oil_features(
            terms, run, best, oil, tanks, perks.barrels_per_pipeline
        )
        of_deals, due, beyond, runs = _obligations(
            terms, position.contracts, position.orders_filled, best, top, years
        )
        outlets = _refined_rows(terms, position.markets)
        penalty = position.penalties and penalty_cost(terms, position.penalties)
        is_short = attached.pipelines and cash < perks.machine_phase_fee
        parts += (
            _pack_one(built_score + cash + stock_score + of_deals - penalty),
            built,
            _upgrade_features(view, upgrades, position.supply.face_up, years),
            stock,
            _market_features(terms, best, top, refined, outlets, position.orders),
            due,
            _lateness(terms, runs, attached, crude, turns) if runs else _NOT_LATE,
            beyond,
            _cash_features(terms, cash),
            _pack_two(next_run if is_short else 0, penalty),
        )
    return np.frombuffer(b"".join(parts)).reshape(len(positions), -1)
