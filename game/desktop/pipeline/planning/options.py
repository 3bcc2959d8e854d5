"""One thing that a click can do, and its name."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from game.core.errors import Refused
from game.desktop.pipeline.planning.plan import Plan, each_allowed
from game.pipeline import actions as act
from game.pipeline import events as ev
from game.pipeline.names import SPACE_TITLES, UPGRADE_TITLES
from game.pipeline.oil import GRADE_NAMES
from game.pipeline.words.things import barrels_text


class Option(NamedTuple):
    label: str
    plan: Plan
    # So plainly what is meant that a click takes it without showing the other options.
    is_obvious: bool = False


def options_for(plan: Plan, actions: Iterable[act.Action]) -> list[Option]:
    """Those of the actions that are allowed. Raises `Refused` if none is."""
    return [Option(last_step_label(each), each) for each in each_allowed(plan.then, actions)]


def gathered(*sources: Callable[[], list[Option]]) -> list[Option]:
    """The options of all the sources. If they have none, raises the first refusal."""
    options, refusals = [], []
    for source in sources:
        try:
            options += source()
        except Refused as refusal:
            refusals.append(refusal)
    if refusals and not options:
        raise refusals[0]
    return options


def last_step_label(plan: Plan) -> str:
    event = plan.steps[-1].events[0]
    return _trade_label(event) or _other_label(event)


def _trade_label(event: ev.Event) -> str:
    match event:
        case ev.Bought(barrel):
            return f"Buy {barrel.words}"
        case ev.Sold(barrel, market, row):
            lower = f" as {GRADE_NAMES[row.grade]}" if row.grade < barrel.grade else ""
            return f"Sell {barrel.words}{lower} to {SPACE_TITLES[market]}"
        case ev.Delivered(barrel, contract):
            return f"Deliver {barrel.words} to contract {contract + 1}"
        case ev.OrderFilled(barrels=barrels):
            return f"Fill it with {barrels_text(barrels)}"
        case ev.ContractTaken(deferred=deferred, from_orders=from_orders):
            taken = "Take it as a contract" if from_orders else "Take it"
            return f"{taken}, due {'from next year' if deferred else 'this year'}"
        case ev.LoanTaken():
            return "Take a loan"
    return ""


def _other_label(event: ev.Event) -> str:
    match event:
        case ev.WorkBegan(space, _, None):
            return f"Go to {SPACE_TITLES[space]}"
        case ev.TankTaken(grade=grade):
            return f"Put the tank in the {GRADE_NAMES[grade]} row"
        case ev.MachineTaken():
            return "Put the machine here"
        case ev.UpgradeBought(upgrade, level):
            return f"Buy level {level} of {UPGRADE_TITLES[upgrade]}"
        case ev.TokenTurned():
            return "Turn this token down"
        case ev.Loaded(_, barrel, grade):
            return f"Refine {barrel.words} to {GRADE_NAMES[grade]}"
    return "Lay the tile here"


def priced_label(plan: Plan, option: Option) -> str:
    """With what it adds to the running cost, any fee for a secondary action included."""
    extra = option.plan.cost - plan.cost
    if not extra:
        return option.label
    return f"{option.label}: {'−' if extra > 0 else '+'}${abs(extra)}"
