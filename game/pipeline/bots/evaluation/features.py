"""A position's score so far, and the hand-made features that predict what it will add.

Features are in dollars, or in `TableView.unit`, so that they follow house rules. The constants only
shape them: the weights in `weights.yaml` were fitted afterwards, so a change needs a new fit.
"""

import math
from operator import mul

from game.pipeline.bots.model.barrels import BARRELS, GRADE_OF, KIND, OF_GRADE, Oil, refined_of
from game.pipeline.bots.model.position import (
    DealRows,
    HeldContract,
    MarketOffers,
    Position,
    market_offers,
    turns_left_in_year,
)
from game.pipeline.bots.model.rated_network import (
    Capacity,
    PipelineGroup,
    RatedNetwork,
    worker_groups,
)
from game.pipeline.bots.model.runs import greedy_run
from game.pipeline.bots.model.trading import nearest_order, orders_within_reach
from game.pipeline.bots.model.view import TableView, cached_in_view
from game.pipeline.names import TOP_LEVEL, UPGRADE_LEVELS, Upgrade
from game.pipeline.oil import COLOURS, CRUDE, MID, Deal
from game.pipeline.perks import Cards, Perks
from game.pipeline.state import PlayerState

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
_NEXT_RUN = _OIL_FEATURES.index("next_run")

# A score if the game ended now, open contracts aside, and some features. A named tuple would be
# several times slower to make and to read.
Reading = tuple[float, tuple[float, ...]]


@cached_in_view
def _income_per_turn(
    view: TableView, capacity: Capacity, tanks: tuple[int, ...], perks: Perks, by_worker: bool
) -> float:
    """Dollars a turn from running these pipelines steadily, with the actions that trading takes."""
    per_tank = view.barrels_per_tank
    room = [count * per_tank for count in tanks]
    crowding, earned, barrels, stored = [1.0] * len(COLOURS), 0.0, 0, set()
    made = [(colour, reach[CRUDE]) for colour, reach in capacity.pipelines]
    for colour, grade in sorted(made, key=lambda each: -each[1]):
        for _ in range(perks.barrels_per_pipeline):
            while grade and not room[grade]:
                grade -= 1
            if grade and barrels < room[CRUDE]:
                room[grade] -= 1
                earned += view.margins[KIND[colour][grade]] * crowding[colour]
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


@cached_in_view
def _pipelines_score(view: TableView, every: Capacity, attached: Capacity) -> int:
    def made(capacity: Capacity) -> Deal:
        kinds = (KIND[colour][reach[CRUDE]] for colour, reach in capacity.pipelines if reach[CRUDE])
        return tuple(BARRELS[kind] for kind in kinds)

    return view.score(pipelines=made(every), attached=made(attached))


@cached_in_view
def _equipment_score(view: TableView, tank_count: int, upgrades: Cards) -> int:
    return view.score(PlayerState(0, view.state.player.perks, (tank_count,), upgrades=upgrades))


@cached_in_view
def _mid_pipeline_score(view: TableView) -> float:
    """The mean final score of an attached mid-grade pipeline."""
    made = BARRELS[OF_GRADE[MID]]
    return view.score(pipelines=made, attached=made) / len(made)


@cached_in_view
def _upgrade_features(
    view: TableView, upgrades: Cards, face_up: tuple[Upgrade, ...], years: int
) -> tuple[float, ...]:
    """The levels held of upgrades whose top can still be reached, at one level a year."""
    piece, levels = _PIECE_UNITS * view.unit, []
    for upgrade in Upgrade:
        held, pile = upgrades.count(upgrade), view.state.board.pile(upgrade)
        in_time = held < TOP_LEVEL <= held + years + (upgrade in face_up)
        levels.append(held if pile and in_time and all(pile.cards[held:]) else 0)
    top_score = _equipment_score(view, 0, (Upgrade.HR,) * TOP_LEVEL)
    return (*(piece * held for held in levels), top_score * sum(levels) / TOP_LEVEL)


@cached_in_view
def best_worker_run(view: TableView, network: RatedNetwork, perks: Perks) -> PipelineGroup:
    """The pipelines of the worker's most profitable run."""
    groups = [group for _, group in worker_groups(view, network, perks.worker_runs_machine)]
    return max(groups or [PipelineGroup(view)], key=lambda group: _margin(view, group.capacity))


@cached_in_view
def _margin(view: TableView, capacity: Capacity) -> float:
    return sum(view.margins[KIND[colour][reach[CRUDE]]] for colour, reach in capacity.pipelines)


@cached_in_view
def _levels(view: TableView, upgrades: Cards) -> tuple[float, ...]:
    piece = _PIECE_UNITS * view.unit
    return tuple(piece * (upgrades.count(u) >= level) for u in Upgrade for level in UPGRADE_LEVELS)


@cached_in_view
def _production(
    view: TableView,
    every: Capacity,
    attached: Capacity,
    worker_run: Capacity,
    tanks: tuple[int, ...],
    perks: Perks,
) -> tuple[int, tuple[float, ...], tuple[float, ...]]:
    """What most tiles leave unchanged: the pipelines' score, the rates, and the tanks' features."""
    piece = _PIECE_UNITS * view.unit
    by_machine = _income_per_turn(view, attached, tanks, perks, False)
    by_worker = _income_per_turn(view, worker_run, tanks, perks, True)
    if_attached = _income_per_turn(view, every, tanks, perks, False)
    crude_tanks = min(tanks[CRUDE], _USEFUL_CRUDE_TANKS)
    made = {reach[CRUDE] for _, reach in every.pipelines} - {CRUDE}
    product_tanks = sum([min(tanks[grade], _USEFUL_PRODUCT_TANKS) for grade in made])
    spare_tanks = sum(tanks) - crude_tanks - product_tanks
    return (
        _pipelines_score(view, every, attached),
        (max(by_machine, by_worker), by_machine, by_worker, if_attached),
        (piece * crude_tanks, piece * product_tanks, piece * spare_tanks),
    )


@cached_in_view
def _network_features(
    view: TableView, network: RatedNetwork, tanks: tuple[int, ...], upgrades: Cards, perks: Perks
) -> tuple[Reading, Capacity]:
    """Also gives what the network usually runs: its machines, or else the worker's best run."""
    piece = _PIECE_UNITS * view.unit
    attached, worker_run = network.attached.capacity, best_worker_run(view, network, perks).capacity
    score, rates, of_tanks = _production(
        view, network.all.capacity, attached, worker_run, tanks, perks
    )
    score += _equipment_score(view, sum(tanks), upgrades)
    features = (
        piece,
        view.unit * sum(map(sum, view.costs)),
        *rates,
        network.attached_profit,
        network.unattached_profit,
        network.potential,
        sum(network.prospects),
        min(network.attached_profit + network.unattached_profit, 2 * piece),
        score,
        network.potential * _mid_pipeline_score(view) / piece,
        *of_tanks,
        *_levels(view, upgrades),
    )
    return (score, features), attached if attached.pipelines else worker_run


@cached_in_view
def _oil_features(
    view: TableView,
    capacity: Capacity,
    best_grades: tuple[int, ...],
    oil: Oil,
    tanks: tuple[int, ...],
    per_pipeline: int,
) -> Reading:
    """The gains of the next two runs, the crude that will and will not be used, and the score."""
    refined_once, _, first_gain = greedy_run(view, capacity, oil, tanks, per_pipeline, False)
    _, _, second_gain = greedy_run(view, capacity, refined_once, tanks, per_pipeline, False)
    useful = idle = 0.0
    for colour, best in enumerate(best_grades):
        held = oil[KIND[colour][CRUDE]]
        most = _RUNS_OF_USEFUL_CRUDE * per_pipeline if best else 0
        useful += min(held, most) * view.margins[KIND[colour][best]]
        idle += max(0, held - most) * view.prices[KIND[colour][CRUDE]]
    score = sum(map(mul, oil, view.barrel_scores))
    return score, (first_gain, second_gain, useful, idle, score)


@cached_in_view
def _refined_rows(view: TableView, markets: MarketOffers) -> MarketOffers:
    """The markets without their crude, so that a purchase of crude leaves this key as it was."""
    rows = zip(view.rows, markets.offers, strict=True)
    return market_offers(view, tuple([offers if row.grade else () for row, offers in rows]))


@cached_in_view
def _bids(view: TableView, markets: MarketOffers) -> list[list[int]]:
    """For each refined kind, the prices open to it in all markets, best first."""
    bids: list[list[int]] = [[] for _ in BARRELS]
    for row, offers in zip(view.rows, markets.offers, strict=True):
        if offers and row.grade:
            bids[row.kind] += [price for price, _ in offers]
    for kind in range(len(BARRELS)):
        if GRADE_OF[kind]:
            bids[kind] = sorted(bids[kind] + bids[kind - 1], reverse=True)
    return bids


@cached_in_view
def _stock_premiums(view: TableView, refined: Oil, markets: MarketOffers) -> tuple[float, float]:
    """What selling would add to the stock's score: at all markets, and at the best one."""
    bids, scores = _bids(view, markets), view.barrel_scores
    total = 0.0
    at_market = dict.fromkeys(view.rows_at, 0.0)
    for kind, count in enumerate(refined):
        if count:
            total += sum([max(0, price - scores[kind]) for price in bids[kind][:count]])
            for index in view.rows_of[kind]:
                premiums = [
                    max(0, price - scores[kind]) for price, _ in markets.offers[index][:count]
                ]
                at_market[view.rows[index].market] += sum(premiums)
    return total, max(at_market.values())


@cached_in_view
def _demand(view: TableView, best: tuple[int, ...], markets: MarketOffers) -> float:
    bids = _bids(view, markets)
    return (
        sum(sum(bids[KIND[colour][grade]][:_BEST_BIDS]) for colour, grade in enumerate(best))
        / _BEST_BIDS
    )


@cached_in_view
def _market_features(
    view: TableView,
    best: tuple[int, ...],
    top: tuple[int, ...],
    refined: Oil,
    markets: MarketOffers,
    orders: DealRows,
) -> tuple[float, ...]:
    return (
        *_stock_premiums(view, refined, markets),
        _demand(view, best, markets),
        nearest_order(view, refined, orders, top)[0],
        sum(pay for _, pay in orders_within_reach(view, orders, top)) / _BEST_BIDS,
    )


@cached_in_view
def _contract_features(
    view: TableView,
    contracts: tuple[HeldContract, ...],
    filled: tuple[Deal, ...],
    attached: Capacity,
    best: tuple[int, ...],
    top: tuple[int, ...],
    crude: Oil,
    turns: int,
    years: int,
) -> Reading:
    """What is due, late and beyond the network. `turns` are left this year, `years` after."""
    (score, (due, *beyond)), runs = _obligations(view, contracts, filled, best, top, years)
    piece, late = _PIECE_UNITS * view.unit, 0.0
    for colour, needed in enumerate(runs):
        if needed:
            lines = [each for each, _ in attached.pipelines].count(colour)
            turns_needed = needed / (lines or _WORKER_RUNS_PER_TURN) + (crude[colour] < needed)
            late += piece * min(_MOST_TURNS_LATE, max(0.0, turns_needed + 1 - turns))
    return score, (due, late, *beyond)


@cached_in_view
def _obligations(
    view: TableView,
    contracts: tuple[HeldContract, ...],
    filled: tuple[Deal, ...],
    best: tuple[int, ...],
    top: tuple[int, ...],
    years: int,
) -> tuple[Reading, list[int]]:
    """The contracts' features but for what is late, and the runs that each colour is due."""
    piece, rates = _PIECE_UNITS * view.unit, view.config.contracts.pay
    due = beyond = future_pay = future_beyond = 0.0
    runs = [0] * len(COLOURS)
    for asks, slots, _ in contracts:
        shortfalls = [max(0, barrel.grade - top[barrel.colour.number]) for barrel in asks]
        if any(shortfalls[slot] for slot in slots):
            beyond += piece
        else:
            for barrel in (asks[slot] for slot in slots):
                due += rates.at(barrel.grade)
                runs[barrel.colour.number] += 1 + (barrel.grade > best[barrel.colour.number])
        if years and any(shortfalls):
            future_beyond += piece * max(shortfalls)
        future_pay += years * sum(rates.at(barrel.grade) for barrel in asks) / (1 + max(shortfalls))
    score = _deals_score(view, tuple(contract.asks for contract in contracts), filled)
    return (score, (due, beyond, future_pay, future_beyond)), runs


@cached_in_view
def _deals_score(view: TableView, contracts: tuple[Deal, ...], filled: tuple[Deal, ...]) -> int:
    return view.score(PlayerState(0, view.state.player.perks, orders=filled), contracts=contracts)


@cached_in_view
def _cash_features(view: TableView, cash: int) -> list[float]:
    return [min(cash, step * view.unit) for step in _CASH_STEPS]


_NO_CONTRACTS: Reading = (0, (0.0,) * len(_CONTRACT_FEATURES))


def features_of(view: TableView, position: Position) -> Reading:
    """The position's score so far, and a value for each of `FEATURES`."""
    network, oil, cash, perks = position.network, position.oil, position.cash, position.perks
    best, top, years = network.best, network.top, view.years - position.year
    tanks, upgrades = position.tanks, position.upgrades
    (built_score, built), run = _network_features(view, network, tanks, upgrades, perks)
    stock_score, stock = _oil_features(view, run, best, oil, tanks, perks.barrels_per_pipeline)
    outlets = _refined_rows(view, position.markets)
    deals_score, deals = _NO_CONTRACTS
    if position.contracts or position.orders_filled:
        deals_score, deals = _contract_features(
            view,
            position.contracts,
            position.orders_filled,
            network.attached.capacity,
            best,
            top,
            oil[OF_GRADE[CRUDE]],
            turns_left_in_year(view, position),
            years,
        )
    penalty = position.penalties and view.config.scoring.penalty.cost(position.penalties)
    is_short = network.attached.pipelines and cash < perks.machine_phase_fee
    features = (
        *built,
        *_upgrade_features(view, upgrades, position.supply.face_up, years),
        *stock,
        *_market_features(view, best, top, refined_of(oil), outlets, position.orders),
        *deals,
        *_cash_features(view, cash),
        stock[_NEXT_RUN] if is_short else 0,
        penalty,
    )
    return built_score + cash + stock_score + deals_score - penalty, features


def final_score(view: TableView, position: Position) -> float:
    """The score of `features_of` alone, which is all that counts after the last turn."""
    network, contracts = position.network, tuple([each.asks for each in position.contracts])
    return (
        position.cash
        + sum(map(mul, position.oil, view.barrel_scores))
        + _pipelines_score(view, network.all.capacity, network.attached.capacity)
        + _equipment_score(view, sum(position.tanks), position.upgrades)
        + _deals_score(view, contracts, position.orders_filled)
        - view.config.scoring.penalty.cost(position.penalties)
    )
