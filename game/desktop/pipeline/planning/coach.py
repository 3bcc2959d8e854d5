"""The guided first year: its goals, and the next step towards one from any position.

Nothing is scripted. A player who strays is led on from wherever they have got to.
"""

import collections
import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from game.core.turns import Step
from game.desktop.pipeline.planning.plan import Plan, unless_refused
from game.desktop.pipeline.planning.player_options import run_opened
from game.pipeline import actions as act
from game.pipeline import events as ev
from game.pipeline.names import MARKETS, SPACE_TITLES, PromptKind, Space
from game.pipeline.network import Network
from game.pipeline.oil import COLOURS, CRUDE, Colour
from game.pipeline.play import deliveries, markets, work
from game.pipeline.tiles import LaidTile
from game.pipeline.values import rated_pipelines

_TILES_BOUGHT = 3
_PURCHASES_TRIED = 4
_BARRELS_BOUGHT = 2


class CoachAdvice(NamedTuple):
    text: str
    # Lays the step out on the table. None where there is only a button to press.
    show: Callable[[], Plan] | None = None


class Goal(NamedTuple):
    title: str
    deed: type
    counsel: Callable[[Plan], CoachAdvice]


def goals_met(steps: Iterable[Step], seat: int) -> set[Goal]:
    deeds = {type(event) for step in steps if step.seat == seat for event in step.events}
    return {goal for goal in GOALS if goal.deed in deeds}


def counsel_for(goal: Goal, plan: Plan) -> CoachAdvice:
    """`plan` is a blank one, at the player's prompt."""
    state = plan.state
    if state.stage is PromptKind.TANKS:
        return CoachAdvice(
            "You will buy cheap crude, refine it in pipes, and sell it dear. First, your tanks at "
            "the bottom right: each holds one grade of oil. They are well placed, so press Confirm."
        )
    if state.stage is not PromptKind.TURN:
        return CoachAdvice("Finish what the prompt below asks for, and we will go on.")
    if goal.deed is ev.Delivered and _delivery(plan):
        return goal.counsel(plan)
    if work.has_worked(state):
        return CoachAdvice("A turn is one action, and you have taken it. Press End turn.")
    return goal.counsel(plan)


def _working_colours(plan: Plan) -> list[Colour]:
    rated = rated_pipelines(plan.rules.config, plan.state, plan.state.turn.seat)
    working = {each.pipeline.colour for each in rated if each.best_grade != CRUDE}
    return [colour for colour in COLOURS if colour in working]


def _choices_at(plan: Plan, space: Space) -> tuple[Plan, Sequence[act.Action]]:
    there = unless_refused(lambda: plan.at(space))
    return (there, plan.rules.choices(there.state)) if there else (plan, ())


def _borrow(plan: Plan) -> CoachAdvice:
    return CoachAdvice(
        "You are short of cash for that. Click the loan, and confirm: it brings money now, and "
        "a penalty at the end.",
        lambda: plan.at(Space.CONTRACTS).then(act.TakeLoan()),
    )


def _pipes(plan: Plan, colours: Sequence[Colour] = COLOURS) -> CoachAdvice:
    there, purchases = _choices_at(plan, Space.GOVERNMENT)
    if not purchases:
        return _borrow(plan)
    needed = min(plan.state.board.costs[colour.number][CRUDE] for colour in colours)
    colour = "one colour" if len(colours) > 1 else f"{colours[0]} pipe"
    return CoachAdvice(
        f"Only a pipeline of {needed} or more segments of {colour} can refine. Click a government "
        "tile, then your network to lay it; the wheel turns it. Join on one or two tiles that "
        "lay beside it, and confirm.",
        functools.partial(_best_pipes, there, purchases, colours),
    )


def _best_pipes(plan: Plan, purchases: Iterable[act.Action], colours: Sequence[Colour]) -> Plan:
    def promise(purchase: act.BuyGovernmentTiles) -> int:
        tiles = plan.state.board.display(purchase.quadrant)
        long_pipes = collections.Counter((tiles[slot] or "")[3] for slot in purchase.slots)
        return max(long_pipes[colour.letter] for colour in colours)

    def longest(network: Network) -> int:
        lengths = (len(line.segments) for line in network.pipelines if line.colour in colours)
        return max(lengths, default=0)

    def laid(purchase: act.BuyGovernmentTiles) -> Plan:
        bought = plan.then(purchase)
        while bought.state.turn.hand:
            network = bought.state.player.network
            lays = [lay for lay in plan.rules.choices(bought.state) if isinstance(lay, act.Lay)]
            lengths = {a: longest(network.with_tile(LaidTile(a.tile, a.place))) for a in lays}
            bought = bought.then(max(lengths, key=lengths.__getitem__))
        return bought

    offered = (each for each in purchases if isinstance(each, act.BuyGovernmentTiles))
    small = sorted((p for p in offered if len(p.slots) <= _TILES_BOUGHT), key=promise)
    plans = map(laid, small[-_PURCHASES_TRIED:])
    return max(plans, key=lambda each: longest(each.state.player.network))


def _crude(plan: Plan, colours: Sequence[Colour] = COLOURS) -> CoachAdvice:
    working = [colour for colour in _working_colours(plan) if colour in colours]
    if not working:
        return _pipes(plan, colours)
    state = plan.state
    if state.player.room(CRUDE, plan.rules.config.barrels_per_tank) < 1:
        return _make_room(plan, CRUDE)
    for market in MARKETS:
        there, choices = _choices_at(plan, market)
        buys = (each for each in choices if isinstance(each, act.Buy))
        wanted = [buy for buy in buys if buy.row.grade == CRUDE and buy.row.colour in working]
        if wanted:
            return CoachAdvice(
                f"Your pipeline can refine {wanted[0].row.colour} oil. Click the two cheapest "
                f"{wanted[0].row.colour} barrels in {SPACE_TITLES[market]}, and confirm. The "
                "running cost is below; nothing is paid before then.",
                functools.partial(_as_many_as_allowed, there, wanted[:_BARRELS_BOUGHT]),
            )
    return _borrow(plan)


def _as_many_as_allowed(plan: Plan, actions: Iterable[act.Action]) -> Plan:
    for action in actions:
        plan = unless_refused(functools.partial(plan.then, action)) or plan
    return plan


def _make_room(plan: Plan, grade: int) -> CoachAdvice:
    there, choices = _choices_at(plan, Space.TANKS)
    tanks = [each for each in choices if isinstance(each, act.TakeTank) and each.grade == grade]
    if not tanks:
        return _borrow(plan)
    return CoachAdvice(
        "You have no tank room for that. Click a tank in Tanks & Pipes, then a grade row.",
        lambda: there.then(tanks[0]),
    )


def _refine(plan: Plan, colours: Sequence[Colour] = COLOURS) -> CoachAdvice:
    # A pipeline with a machine runs only after the turn's work, here a pass.
    passed = plan.then(act.Pass())
    tiles = (each for each in plan.rules.choices(plan.state) if isinstance(each, act.RunTile))
    openers: list[tuple[Plan, act.Action]] = [(plan, each) for each in tiles]
    for start, opener in [*openers, (passed, act.MachinePhase())]:
        run = unless_refused(functools.partial(run_opened, start, opener))
        loads = run.state.turn.deeds_of(ev.Loaded) if run else []
        if run and any(load.barrel.colour in colours for load in loads):
            return _run_counsel(run, loads[0].barrel.colour, is_by_hand=start is plan)
    working = [colour for colour in _working_colours(plan) if colour in colours]
    if not any(barrel.colour in working for barrel in plan.state.player.barrels[CRUDE]):
        return _crude(plan, colours)
    if plan.state.player.room(CRUDE + 1, plan.rules.config.barrels_per_tank) < 1:
        return _make_room(plan, CRUDE + 1)
    return _borrow(plan)


def _run_counsel(run: Plan, colour: Colour, is_by_hand: bool) -> CoachAdvice:
    how = f"Click your {colour} pipeline" if is_by_hand else "Press Pass, then Run machines"
    return CoachAdvice(
        f"{how}, and confirm. A barrel runs through the pipes and comes out a better grade. "
        "A longer pipeline climbs more grades at once.",
        lambda: run,
    )


def _sell(plan: Plan) -> CoachAdvice:
    state = plan.state
    sales = [sale for market in MARKETS for sale in markets.sales(state, market) if sale.row.grade]
    if not sales:
        return _refine(plan)
    plans = (plan.at(sale.market).then(sale) for sale in sales)
    best = min(plans, key=lambda each: each.cost)
    return CoachAdvice(
        f"Refined oil is worth far more than crude: a market will pay ${-best.cost} for yours. "
        "Click the barrel in your tank, or an empty market space of its colour, and confirm.",
        lambda: best,
    )


def _contract(plan: Plan) -> CoachAdvice:
    working, shown = _working_colours(plan), plan.state.board.contracts[0].shown
    slots = [slot for slot, asks in enumerate(shown) if asks and asks[0].colour in working]
    if not slots:
        return _pipes(plan, [asks[0].colour for asks in shown if asks] or COLOURS)
    colour = (shown[slots[0]] or ())[0].colour
    return CoachAdvice(
        "A contract buys oil from you every year, and delivering takes no action. But one left "
        f"unfilled costs a penalty. Take the top row's {colour} contract for this year.",
        lambda: plan.at(Space.CONTRACTS).then(act.TakeContract(0, slots[0])),
    )


def _delivery(plan: Plan) -> act.Deliver | None:
    return next((a for a in deliveries.offers(plan.state) if isinstance(a, act.Deliver)), None)


def _fill(plan: Plan) -> CoachAdvice:
    if delivery := _delivery(plan):
        return CoachAdvice(
            "You have the oil that your contract asks for. Click the contract beside your tanks, "
            "and confirm. It pays at once.",
            lambda: plan.then(delivery),
        )
    due = [contract for contract in plan.state.player.contracts if contract.is_due]
    simple = [c.asks[0].colour for c in due if all(ask.grade == CRUDE + 1 for ask in c.asks)]
    return _refine(plan, simple[:1]) if simple else _contract(plan)


def _machine(plan: Plan) -> CoachAdvice:
    network = plan.state.player.network
    if not network.open_halves:
        return _pipes(plan)
    there, choices = _choices_at(plan, Space.MACHINES)
    takes = [each for each in choices if isinstance(each, act.TakeMachine)]
    if not takes:
        return _borrow(plan)

    def served(take: act.TakeMachine) -> int:
        return max((len(p.segments) for p in network.with_machine(take.cell).attached), default=0)

    return CoachAdvice(
        "A machine refines after your action, for a fee, so a turn can trade and refine. Click "
        "one in Machines & Pipes, then half a tile at the end of your pipeline, and confirm.",
        lambda: there.then(max(takes, key=served)),
    )


GOALS = (
    Goal("Buy pipes and lay them", ev.TileLaid, _pipes),
    Goal("Buy crude", ev.Bought, _crude),
    Goal("Refine it", ev.Refined, _refine),
    Goal("Sell", ev.Sold, _sell),
    Goal("Take a contract", ev.ContractTaken, _contract),
    Goal("Fill the contract", ev.Delivered, _fill),
    Goal("Add a machine", ev.MachineTaken, _machine),
)
