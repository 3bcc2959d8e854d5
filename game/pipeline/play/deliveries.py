"""Delivering oil to contracts and orders."""

import itertools
from collections.abc import Iterator, Sequence

from game.core.errors import Refused
from game.pipeline.actions import Deliver, FillOrder
from game.pipeline.config import PipelineConfig
from game.pipeline.config.amounts import ByRefinedGrade
from game.pipeline.events import Delivered, Event, OrderFilled
from game.pipeline.names import PromptKind
from game.pipeline.oil import COLOURS, Barrel, Deal
from game.pipeline.perks import Perks
from game.pipeline.play.refusals import no_such, not_now
from game.pipeline.state import Contract, PipelineState, PlayerState, item_at


def open_slots(perks: Perks, contract: Contract) -> Sequence[int]:
    """The slots that take oil now. All do, if it is complete and may be filled once more."""
    if contract.deferred:
        return ()
    if contract.is_complete and contract.filling < perks.fillings_per_year:
        return range(len(contract.asks))
    return [slot for slot, barrel in enumerate(contract.filled) if barrel is None]


def pay_for(
    config: PipelineConfig, perks: Perks, rates: ByRefinedGrade, given: Deal, asked: Deal
) -> int:
    paying = given if config.variants.deliveries_pay_by == "own_grade" else asked
    return sum(rates.at(barrel.grade) + perks.delivery_bonus for barrel in paying)


def fills(given: Sequence[Barrel], asked: Deal) -> bool:
    """Sorted, barrels go by colour and then by grade, so the best pairing is the plain one."""
    pairs = zip(sorted(given), sorted(asked), strict=False)
    return len(given) == len(asked) and all(barrel.stands_in_for(ask) for barrel, ask in pairs)


def fillings(held: Sequence[Barrel], asked: Deal) -> list[Deal]:
    """Each different set of the held barrels that fills an order."""
    by_colour = []
    for colour in COLOURS:
        asks = tuple(barrel for barrel in asked if barrel.colour is colour)
        own = sorted(barrel for barrel in held if barrel.colour is colour)
        if len(own) < len(asks):
            return []
        groups = itertools.combinations_with_replacement(dict.fromkeys(own), len(asks))
        possible = (g for g in groups if all(g.count(barrel) <= own.count(barrel) for barrel in g))
        by_colour.append([group for group in possible if fills(group, asks)])
    return [sum(groups, ()) for groups in itertools.product(*by_colour)]


def refined_barrels(player: PlayerState) -> tuple[Barrel, ...]:
    _, low, mid, high = player.barrels
    return low + mid + high


def offers(state: PipelineState) -> Iterator[Deliver | FillOrder]:
    player = state.player
    held = refined_barrels(player)
    if not held:
        return
    for index, contract in enumerate(player.contracts):
        for slot in open_slots(player.perks, contract):
            for barrel in dict.fromkeys(held):
                if barrel.stands_in_for(contract.asks[slot]):
                    yield Deliver(barrel, index, slot)
    for row, orders in enumerate(state.board.orders):
        for slot, asked in enumerate(orders):
            if asked and len(asked) <= len(held):
                yield from (FillOrder(row, slot, barrels) for barrels in fillings(held, asked))


def _require_free_moment(state: PipelineState) -> None:
    if state.stage is PromptKind.ACTION or state.stage is PromptKind.RUN:
        raise Refused("no-delivery-in-action", "You cannot deliver inside an action or a run.")
    if state.turn.hand or not (state.stage is PromptKind.TURN or state.stage is PromptKind.GIFTS):
        raise not_now(state)


def check_delivery(config: PipelineConfig, state: PipelineState, delivery: Deliver) -> None:
    _require_free_moment(state)
    player, barrel = state.player, delivery.barrel
    contract = item_at(player.contracts, delivery.contract)
    if contract is None or not 0 <= delivery.slot < len(contract.asks):
        raise no_such("place on a contract of yours")
    if contract.deferred:
        raise Refused("contract-deferred", "This contract takes no oil until next year.")
    if delivery.slot not in open_slots(player.perks, contract):
        if contract.is_complete:
            raise Refused("contract-complete", "This contract is complete for this year.")
        raise Refused("space-taken", "That barrel has already been delivered.")
    asked = contract.asks[delivery.slot]
    if not barrel.stands_in_for(asked):
        rule = "grade-too-low" if barrel.colour is asked.colour else "wrong-colour"
        raise Refused(rule, f"The contract asks for {asked.words} oil, not {barrel.words}.")
    if not player.held(barrel):
        raise Refused("barrel-not-held", f"You have no {barrel.words} oil.")


def judge_delivery(config: PipelineConfig, state: PipelineState, delivery: Deliver) -> list[Event]:
    barrel, index, slot = delivery.barrel, delivery.contract, delivery.slot
    perks, contract = state.player.perks, state.player.contracts[index]
    pay = pay_for(config, perks, config.contracts.pay, (barrel,), (contract.asks[slot],))
    return [Delivered(barrel, index, slot, pay, afresh=contract.is_complete)]


def _order_at(state: PipelineState, filling: FillOrder) -> Deal:
    asked = item_at(item_at(state.board.orders, filling.row) or (), filling.slot)
    if asked is None:
        raise Refused("space-empty", "No order lies there.")
    return asked


def check_order(config: PipelineConfig, state: PipelineState, filling: FillOrder) -> None:
    _require_free_moment(state)
    if not fills(filling.barrels, _order_at(state, filling)):
        reason = "An order is filled all at once, in its colours and at its grades or better."
        raise Refused("order-not-filled", reason)
    for barrel in filling.barrels:
        needed, held = filling.barrels.count(barrel), state.player.held(barrel)
        if held < needed:
            reason = f"That takes {needed} {barrel.words}, and you have {held}."
            raise Refused("barrel-not-held", reason)


def judge_order(config: PipelineConfig, state: PipelineState, filling: FillOrder) -> list[Event]:
    asked = _order_at(state, filling)
    pay = pay_for(config, state.player.perks, config.orders.pay, filling.barrels, asked)
    return [OrderFilled(filling.row, filling.slot, filling.barrels, pay)]
