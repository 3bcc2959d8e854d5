"""Splits a turn's loss among its topics, and says what went wrong on each.

A topic's share is found by judging the turn with it and without it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from game.core.reviewer import LossPart
from game.core.words import listed
from game.pipeline import events as ev
from game.pipeline import needs
from game.pipeline.advice.deeds import deeds
from game.pipeline.advice.judge import JudgedTurn, TurnJudge
from game.pipeline.advice.summary import TurnSummary
from game.pipeline.advice.topics import (
    Topic,
    actions_of,
    differ_on,
    steps_on,
    topics_of,
    without_topic,
)
from game.pipeline.bots.model.position import turns_left_in_year
from game.pipeline.names import SPACE_TITLES
from game.pipeline.oil import Barrel, Deal
from game.pipeline.planning.gap import Gap
from game.pipeline.words.things import barrels_text

# A smaller share of a loss than this is within the search's error, and is not told.
_LEAST_SHARE = 0.1
_ROUNDING_DOLLARS = 0.001
_PAID_FOR = (Topic.OIL, Topic.TILES, Topic.TANKS, Topic.MACHINES, Topic.UPGRADES)


class _Habits(NamedTuple):
    """The names of the faults on one topic."""

    needless: str  # The better turn does without.
    missed: str  # Only the better turn has it.
    worse: str  # Both have it.


_HABITS = {
    Topic.SALES: _Habits("Selling too soon", "Leaving oil unsold", "Choosing a poorer sale"),
    Topic.OIL: _Habits("Buying oil too soon", "Going short of oil", "Buying the wrong oil"),
    Topic.TILES: _Habits("Overspending on tiles", "Building too little", "Choosing weaker tiles"),
    Topic.TANKS: _Habits(
        "Overspending on tanks", "Going short of tanks", "Choosing the wrong tanks"
    ),
    Topic.MACHINES: _Habits(
        "Buying a machine too soon", "Going without a machine", "Placing machines badly"
    ),
    Topic.UPGRADES: _Habits(
        "Overspending on upgrades", "Passing up upgrades", "Choosing weaker upgrades"
    ),
    Topic.CONTRACTS: _Habits(
        "Taking contracts that do not pay", "Passing up contracts", "Choosing the wrong contracts"
    ),
    Topic.LOAN: _Habits(
        "Borrowing needlessly", "Staying short of cash", "Borrowing at the wrong time"
    ),
    Topic.REFINING: _Habits("Refining too soon", "Leaving pipelines idle", "Choosing a poorer run"),
    Topic.DELIVERIES: _Habits(
        "Delivering too soon", "Missing deliveries", "Choosing poorer deliveries"
    ),
    Topic.ORDERS: _Habits("Filling orders too soon", "Missing orders", "Choosing a poorer order"),
    Topic.TURN_ORDER: _Habits(*["Letting a rival go first"] * 3),
}
_FAILING_CONTRACTS = "Letting contracts fail"


def loss_parts(judge: TurnJudge, played: JudgedTurn, best: JudgedTurn) -> list[LossPart]:
    """The causes of a turn's loss, the dearest first. They add up to it, in whole dollars."""
    loss, shares = judge.loss(played, best), _shares(judge, played, best)
    least = min(_LEAST_SHARE * sum(shares.values()), max(shares.values(), default=0))
    topics = sorted((t for t in shares if shares[t] >= least), key=lambda t: -shares[t])
    if not topics:
        return [LossPart("does the same things in an order that earns less", loss)]
    total = sum(shares[topic] for topic in topics)
    amounts = [int(loss * shares[topic] / total) for topic in topics]
    amounts[0] += loss - sum(amounts)
    parts = [
        LossPart(words, amount, habit)
        for topic, amount in zip(topics, amounts, strict=True)
        for words, habit in [reason_on(topic, played.summary, best.summary)]
    ]
    if instead := _done_instead(played.summary, best.summary, topics):
        parts[0] = parts[0]._replace(words=f"{instead}, and so {parts[0].words}")
    cash = played.summary.after.cash
    tells_cash = parts[0].words.endswith(f"with ${cash}")
    if (tells_cash or topics[0] is Topic.LOAN) and (needed := _spent_next(best)) > cash:
        leaving = "" if tells_cash else f", and ends the turn with ${cash}"
        words = f"{parts[0].words}{leaving}, when the better plan's next turn needs ${needed}"
        parts[0] = parts[0]._replace(words=words)
    if failure := next(_failed_contracts(judge, played, best), ""):
        causes = (n for n, t in enumerate(topics) if t in (Topic.CONTRACTS, Topic.DELIVERIES))
        words, amount, _ = parts[index := next(causes, 0)]
        parts[index] = LossPart(f"{words}, and so {failure}", amount, _FAILING_CONTRACTS)
    return [part for part in parts if part.loss]


def _done_instead(own: TurnSummary, better: TurnSummary, blamed: Sequence[Topic]) -> str:
    """What the turn's action went on, if its chief fault is to leave out another action."""

    def worked_on(turn: TurnSummary) -> dict[Topic, None]:
        actions = (action for action in actions_of(turn) if action.of(ev.WorkBegan))
        return dict.fromkeys(topic for action in actions for topic in topics_of(action))

    if blamed[0] not in worked_on(better) or steps_on(own, blamed[0]):
        return ""
    others = [t for t in worked_on(own) if t not in blamed and not steps_on(better, t)]
    # A secondary action is not to blame for the place that the main one took.
    main = next((action for action in actions_of(own) if action.of(ev.WorkBegan)), None)
    if main and not any(t in others or steps_on(better, t) for t in topics_of(main)):
        return ""
    return _does([deed for topic in others for deed in deeds(own, topic)])


def _spent_next(turn: JudgedTurn) -> int:
    """How far the cash falls in the turn that the search would play after one."""
    return turn.summary.after.cash - turn.line[1].ending.cash if turn.line[1:] else 0


def _does(instructions: Sequence[str]) -> str:
    """Turns "buy 1 tile" into "buys 1 tile"."""
    return listed([deed.replace(" ", "s ", 1) for deed in instructions])


def clue(parts: list[LossPart]) -> str:
    """The kinds of fault alone, which do not give the better turn away."""
    return listed(list(dict.fromkeys(part.habit.lower() for part in parts if part.habit)))


def _shares(judge: TurnJudge, played: JudgedTurn, best: JudgedTurn) -> dict[Topic, float]:
    """How much of the difference in worth each topic explains.

    First the played turn loses each topic that it is better without. What is then left of the
    difference is shared among the better turn's topics, by how much more each earns there. Later
    topics go first, since they may depend on earlier ones, as a purchase does on a sale.
    """

    def without(turn: JudgedTurn, topic: Topic) -> JudgedTurn:
        return judge.judged(step.action for step in without_topic(turn.summary, topic).steps)

    def differing(turn: JudgedTurn) -> list[Topic]:
        topics = reversed(topics_of(turn.summary))
        return [topic for topic in topics if differ_on(played.summary, best.summary, topic)]

    # Purchases share their cash and their fee, so whichever goes last would seem to gain it all.
    # They go in both orders, and the gains are averaged.
    topics = differing(played)
    purchases = iter([topic for topic in reversed(topics) if topic in _PAID_FOR])
    orders = topics, [next(purchases) if topic in _PAID_FOR else topic for topic in topics]
    shares: dict[Topic, float] = {}
    earned: dict[Topic, float] = {}
    for order in orders:
        mended = played
        for topic in order:
            lighter = without(mended, topic)
            earned.setdefault(topic, max(0, mended.worth - lighter.worth))
            if (gain := min(lighter.worth, best.worth) - mended.worth) > 0:
                shares[topic], mended = shares.get(topic, 0) + gain / len(orders), lighter
    if (rest := best.worth - played.worth - sum(shares.values())) < _ROUNDING_DOLLARS:
        return shares
    extras, whole = {}, best
    for topic in differing(best):
        lighter = without(whole, topic)
        extras[topic] = whole.worth - lighter.worth - earned.get(topic, 0)
        whole = lighter
    # If nothing earns more by itself, the topics that differ earn it together.
    gains = {t: extra for t, extra in extras.items() if extra > 0}
    gains = gains or dict.fromkeys(extras or earned, 1.0)
    for topic, gain in gains.items():
        shares[topic] = shares.get(topic, 0) + rest * gain / sum(gains.values())
    return shares


def reason_on(topic: Topic, own: TurnSummary, better: TurnSummary) -> tuple[str, str]:
    """How a turn differs from a better one on a topic, and the name of that kind of fault."""
    habits = _HABITS[topic]
    if topic is Topic.TURN_ORDER:
        return "lets a rival go earlier in the next round", habits.needless
    did, could = deeds(own, topic), deeds(better, topic)
    if not did:
        return f"does not {listed(could, 'or')}", habits.missed
    habit = habits.worse if could else habits.needless
    if topic is Topic.SALES and (waste := next(_wasteful_sales(own, better), "")):
        return waste, "Selling oil as a lower grade"
    does = _does(did)
    if topic is Topic.OIL and own.unrefinable_crude:
        does += f", though none of its pipelines refines {_colours(own.unrefinable_crude, 'or')}"
    elif topic is Topic.CONTRACTS and (lacking := _pipelines_lacking(own)):
        does += f", though that needs {listed(lacking)}"
    elif topic is Topic.LOAN:
        does += f", which costs ${own.loan_cost(own.of(ev.LoanTaken)[0])} at the end"
    is_paid = any(step.after.player.cash < step.before.player.cash for step in steps_on(own, topic))
    if could == did:
        return f"{does}, but in a way that serves the next turns less well", habit
    if topic in _PAID_FOR and is_paid and (not could or own.after.cash < better.after.cash):
        does += f", and ends the turn with ${own.after.cash}"
    elif not could and topic is not Topic.LOAN and ", though " not in does:
        does += ", which was better left undone"
    if not could:
        return does, habit
    by_worker = [any(work.index is not None for work in t.of(ev.WorkBegan)) for t in (own, better)]
    freeing = (
        ", which leaves the action free"
        if topic is Topic.REFINING and by_worker == [True, False]
        else ""
    )
    return f"{does}, when it was better to {listed(could)}{freeing}", habit


def _pipelines_lacking(turn: TurnSummary) -> list[str]:
    asked = [barrel for contract in turn.contracts_taken for barrel in contract.asks]
    return Gap.of(turn.config, turn.end, turn.seat, asked).pipelines_lacking()


def _colours(barrels: Iterable[Barrel], joiner: str = "and") -> str:
    return listed(list(dict.fromkeys(barrel.colour for barrel in barrels)), joiner)


def _wasteful_sales(own: TurnSummary, better: TurnSummary) -> Iterator[str]:
    """The sales as a lower grade that the better turn avoids, the worst first."""
    also_sold = [(sale.barrel, sale.price) for sale in better.of(ev.Sold)]
    for check in sorted(own.sale_checks, key=lambda check: check.sale.price):
        barrel, price = check.sale.barrel, check.sale.price
        if check.is_wasteful and (barrel, price) not in also_sold:
            elsewhere = f"{SPACE_TITLES[check.best_market]} pays ${check.best_price}"
            yield f"sells {barrel.words} for ${price}, where {elsewhere}"


def _failed_contracts(judge: TurnJudge, own: JudgedTurn, better: JudgedTurn) -> Iterator[str]:
    """The contracts that fail in the line after the played turn, and not after the better one."""

    def failing(turn: JudgedTurn) -> Counter[Deal]:
        held = [contract.asks for contract in turn.summary.after.contracts]
        return Counter(
            contract.asks
            for each in turn.line
            if each.ending is not each.position and turns_left_in_year(judge.view, each.ending) == 1
            for contract in each.ending.contracts
            # One that the line has yet to take is nothing that the player can see.
            if contract.open_slots and contract.asks in held
        )

    if avoidable := list((failing(own) - failing(better)).elements()):
        # Each marker costs more than the last, so these come on top of those that fail either way.
        markers = own.summary.after.penalties + failing(own).total() - len(avoidable)
        cost = f"${needs.penalty_cost(own.summary.config, markers, len(avoidable))}"
        if len(avoidable) == 1:
            what = f"the contract for {barrels_text(avoidable[0])}"
            yield f"cannot fill {what} in time, for a penalty of {cost}"
        else:
            yield f"cannot fill {len(avoidable)} contracts in time, for penalties of {cost}"
