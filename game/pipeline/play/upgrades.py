"""Buying upgrades and turning their tokens down."""

from collections.abc import Iterator

from game.core.errors import Refused
from game.core.words import counted
from game.pipeline.actions import BuyUpgrade, TurnToken
from game.pipeline.config import PipelineConfig
from game.pipeline.events import Event, TokenTurned, UpgradeBought
from game.pipeline.names import TOP_LEVEL, UPGRADE_TITLES, Space, Upgrade
from game.pipeline.perks import NO_GIFTS, Gifts
from game.pipeline.play.refusals import require_cash, require_space
from game.pipeline.state import PipelineState, UpgradePile


def _has_turned_a_token(state: PipelineState) -> bool:
    deeds = state.turn.deeds
    return bool(deeds) and type(deeds[-1]) is TokenTurned


def offers(
    config: PipelineConfig, state: PipelineState, space: Space, cash: int
) -> Iterator[BuyUpgrade | TurnToken]:
    if _has_turned_a_token(state):
        return
    bought, piles = len(state.turn.deeds), state.board.upgrades
    if cash >= config.upgrades.price and bought < config.upgrades.most_per_action:
        for upgrade, cards, face_up in piles:
            held = state.player.level(upgrade)
            if face_up and held < TOP_LEVEL and cards[held]:
                yield BuyUpgrade(upgrade)
    if bought:
        yield from (TurnToken(pile.upgrade) for pile in piles if pile.face_up)


def gifts_bought(config: PipelineConfig, state: PipelineState) -> Gifts:
    gifts = NO_GIFTS
    for bought in state.turn.deeds_of(UpgradeBought):
        gifts = gifts.plus(config.upgrades.levels[bought.upgrade][bought.level].gift)
    return gifts


def _face_up_pile(state: PipelineState, upgrade: Upgrade) -> UpgradePile:
    require_space(state, Space.UPGRADES)
    pile, title = state.board.pile(upgrade), UPGRADE_TITLES[upgrade]
    if pile is None:
        raise Refused("upgrade-not-in-play", f"{title} is not in this game.")
    if not pile.face_up:
        raise Refused("token-face-down", f"{title} is closed for the rest of the year.")
    if _has_turned_a_token(state):
        raise Refused("token-comes-last", "Closing a type is the last part of this action.")
    return pile


def check_purchase(config: PipelineConfig, state: PipelineState, purchase: BuyUpgrade) -> None:
    pile, title = _face_up_pile(state, purchase.upgrade), UPGRADE_TITLES[purchase.upgrade]
    held, most = state.player.level(purchase.upgrade), config.upgrades.most_per_action
    if len(state.turn.deeds) >= most:
        raise Refused("too-many-upgrades", f"An action buys at most {counted(most, 'upgrade')}.")
    if held == TOP_LEVEL:
        raise Refused("top-level-held", f"You already have the top level of {title}.")
    if not pile.cards[held]:
        raise Refused("upgrade-card-gone", f"No level {held + 1} card of {title} is left.")
    require_cash(state.player.cash, config.upgrades.price, "An upgrade")


def judge_purchase(
    config: PipelineConfig, state: PipelineState, purchase: BuyUpgrade
) -> list[Event]:
    level = state.player.level(purchase.upgrade) + 1
    return [UpgradeBought(purchase.upgrade, level, config.upgrades.price)]


def check_token(config: PipelineConfig, state: PipelineState, turning: TurnToken) -> None:
    _face_up_pile(state, turning.upgrade)
    if not state.turn.deeds:
        raise Refused("token-comes-last", "Buy an upgrade before you close another type.")


def judge_token(config: PipelineConfig, state: PipelineState, turning: TurnToken) -> list[Event]:
    return [TokenTurned(turning.upgrade)]
