"""Beginning and finishing the parts of a turn: actions, passing and machine phases."""

from collections.abc import Callable, Iterator

from game.core.errors import Refused
from game.core.words import listed
from game.pipeline.actions import Action, Done, MachinePhase, Pass, RunMachine, RunTile, Visit
from game.pipeline.config import PipelineConfig
from game.pipeline.events import Event, MachinesStarted, Passed, Prompted, WorkBegan
from game.pipeline.names import BOARD_SPACES, INNER_SPACES, MARKETS, SPACE_TITLES, PromptKind, Space
from game.pipeline.oil import HIGH
from game.pipeline.play import contracts, gifts, government, markets, refining, shops, upgrades
from game.pipeline.play.refusals import no_such, not_now, require_cash, require_stage
from game.pipeline.state import PipelineState

MOST_ACTIONS = 2

# What can be done at each space with so much cash. Outside an action: what could be done first.
OFFERS: dict[Space, Callable[[PipelineConfig, PipelineState, Space, int], Iterator[Action]]] = {
    **dict.fromkeys(MARKETS, markets.offers),
    Space.UPGRADES: upgrades.offers,
    Space.TANKS: shops.offers,
    Space.MACHINES: shops.offers,
    Space.CONTRACTS: contracts.offers,
    Space.GOVERNMENT: government.offers,
}

_NOTHING_TO_DO = {
    **dict.fromkeys(MARKETS, "you have nothing to sell there, and no barrel to buy and store"),
    Space.UPGRADES: "there is no upgrade that you can buy",
    Space.TANKS: "there is no tank or pipe tile that you can buy",
    Space.MACHINES: "there is no machine or pipe tile that you can buy and place",
    Space.GOVERNMENT: "there is no government tile that you can buy and lay",
}
_VISITS = {space: Visit(space) for space in BOARD_SPACES}
_PASS, _MACHINE_PHASE = Pass(), MachinePhase()


def has_worked(state: PipelineState) -> bool:
    """Whether the player has passed or begun an action, so that the turn may end."""
    return state.turn.passed or bool(state.turn.worked)


def _work_is_over(state: PipelineState) -> bool:
    turn = state.turn
    return turn.passed or turn.machine_phase_used or len(turn.worked) >= MOST_ACTIONS


def may_take_main_action(state: PipelineState) -> bool:
    return not _work_is_over(state) and (
        not state.turn.worked or state.player.perks.two_main_actions
    )


def next_spaces(state: PipelineState) -> tuple[Space, ...]:
    """Where on the board the worker may go next, whether or not anything can be done there."""
    if _work_is_over(state):
        return ()
    if may_take_main_action(state):
        return BOARD_SPACES
    first = state.turn.worked[0]
    across = state.board.across(first)
    if across is None:
        return ()
    if first in INNER_SPACES and state.player.perks.any_inner_secondary:
        return (across, *(space for space in INNER_SPACES if space is not first))
    return (across,)


def next_fee(state: PipelineState) -> int:
    return 0 if may_take_main_action(state) else state.player.perks.secondary_action_fee


def _has_use(config: PipelineConfig, state: PipelineState, space: Space, cash: int) -> bool:
    return next(OFFERS[space](config, state, space, cash), None) is not None


def _machine_phase_is_due(state: PipelineState) -> bool:
    if has_worked(state):
        return not state.turn.machine_phase_used
    return state.player.perks.early_machine_phase and not state.turn.early_phase_used


def offers(config: PipelineConfig, state: PipelineState) -> list[Action]:
    player = state.player
    cash = player.cash - next_fee(state)
    spaces = next_spaces(state) if cash >= 0 else ()
    found: list[Action] = [_VISITS[s] for s in spaces if _has_use(config, state, s, cash)]
    if player.network.tiles and any(player.barrels[:HIGH]):
        found += _run_offers(config, state)
    if not has_worked(state):
        found.append(_PASS)
    return found


def _run_offers(config: PipelineConfig, state: PipelineState) -> Iterator[Action]:
    player, network = state.player, state.player.network
    if may_take_main_action(state):
        able = refining.able(config, state, network.pipelines)
        for index in sorted({network.tile_at[s.x, s.y] for line in able for s in line.segments}):
            if any(line in able for line in refining.on_tile(config, state, index)):
                yield RunTile(index)
        if player.perks.worker_runs_machine:
            for index, cell in enumerate(network.machines):
                if any(cell in line.machines for line in able):
                    yield RunMachine(index)
    if (
        network.machines
        and player.cash >= player.perks.machine_phase_fee
        and _machine_phase_is_due(state)
        and refining.able(config, state, network.attached)
    ):
        yield _MACHINE_PHASE


def _require_work_left(state: PipelineState) -> None:
    require_stage(state, PromptKind.TURN)
    if state.turn.passed:
        raise Refused("passed", "You have passed, so you take no action this turn.")
    if len(state.turn.worked) >= MOST_ACTIONS:
        raise Refused("two-actions-at-most", "No turn has more than two actions.")
    if state.turn.machine_phase_used:
        raise Refused("work-phase-over", "Your machine phase has ended your work phase.")


def _require_main_action(state: PipelineState) -> None:
    _require_work_left(state)
    if not may_take_main_action(state):
        raise Refused("main-action-taken", "That is a main action, and you have taken yours.")


def check_visit(config: PipelineConfig, state: PipelineState, visit: Visit) -> None:
    _require_work_left(state)
    if visit.space not in BOARD_SPACES:
        raise no_such("space on the board")
    if visit.space not in (spaces := next_spaces(state)):
        reason = "Only a main action on the cross allows a secondary action."
        if titles := [SPACE_TITLES[space] for space in spaces]:
            reason = f"Your secondary action must be at {listed(titles, 'or')}."
        raise Refused("not-a-secondary-space", reason)
    fee, cash = next_fee(state), state.player.cash
    require_cash(cash, fee, "A secondary action")
    if not _has_use(config, state, visit.space, cash - fee):
        means = f"With ${cash - fee} left after the fee" if fee else f"With ${cash}"
        raise Refused("nothing-to-do-there", f"{means}, {_NOTHING_TO_DO[visit.space]}.")


def judge_visit(config: PipelineConfig, state: PipelineState, visit: Visit) -> list[Event]:
    return [WorkBegan(visit.space, next_fee(state))]


def check_run_tile(config: PipelineConfig, state: PipelineState, run: RunTile) -> None:
    _require_main_action(state)
    if not 0 <= run.index < len(state.player.network.tiles):
        raise no_such("tile in your network")
    pipelines = refining.on_tile(config, state, run.index)
    some_are_blocked = len(pipelines) < len(state.player.network.through_tile[run.index])
    if some_are_blocked and not refining.able(config, state, pipelines):
        blocked = "a tile with a" if config.variants.machines_block == "tile" else "a"
        reason = f"A worker cannot run {blocked} pipeline that is attached to a machine."
        raise Refused("attached-to-machine", reason)
    refining.require_startable(config, state, pipelines)


def judge_run_tile(config: PipelineConfig, state: PipelineState, run: RunTile) -> list[Event]:
    return [WorkBegan(Space.OWN_TILE, 0, run.index)]


def check_run_machine(config: PipelineConfig, state: PipelineState, run: RunMachine) -> None:
    _require_main_action(state)
    if not state.player.perks.worker_runs_machine:
        raise Refused("upgrade-needed", "You need an upgrade for your worker to run a machine.")
    if not 0 <= run.index < len(state.player.network.machines):
        raise no_such("machine in your network")
    refining.require_startable(config, state, refining.on_machine(state, run.index))


def judge_run_machine(config: PipelineConfig, state: PipelineState, run: RunMachine) -> list[Event]:
    return [WorkBegan(Space.OWN_MACHINE, 0, run.index)]


def check_machine_phase(config: PipelineConfig, state: PipelineState, phase: MachinePhase) -> None:
    require_stage(state, PromptKind.TURN)
    player = state.player
    if not player.network.attached:
        raise Refused("nothing-attached", "None of your pipelines is attached to a machine.")
    if state.turn.machine_phase_used:
        raise Refused("machine-phase-over", "You have had this turn's machine phase.")
    # What passing would not mend is named first.
    require_cash(player.cash, player.perks.machine_phase_fee, "A machine phase")
    refining.require_startable(config, state, player.network.attached)
    if not _machine_phase_is_due(state):
        raise Refused("work-comes-first", "Take an action or pass before the machine phase.")


def judge_machine_phase(
    config: PipelineConfig, state: PipelineState, phase: MachinePhase
) -> list[Event]:
    return [MachinesStarted(state.player.perks.machine_phase_fee, early=not has_worked(state))]


def check_pass(config: PipelineConfig, state: PipelineState, passing: Pass) -> None:
    require_stage(state, PromptKind.TURN)
    if has_worked(state):
        raise Refused("main-action-taken", "You have already taken an action or passed.")


def judge_pass(config: PipelineConfig, state: PipelineState, passing: Pass) -> list[Event]:
    return [Passed()]


def check_done(config: PipelineConfig, state: PipelineState, done: Done) -> None:
    if state.turn.hand:
        raise not_now(state)
    if state.stage is PromptKind.GIFTS:
        gifts.check_done(state)
    elif state.stage is PromptKind.RUN:
        refining.check_done(config, state)
    elif state.stage is not PromptKind.ACTION:
        raise not_now(state)
    elif not state.turn.deeds:
        raise Refused("must-do-something", "An action must trade or take something.")


def judge_done(config: PipelineConfig, state: PipelineState, done: Done) -> list[Event]:
    if state.stage is PromptKind.GIFTS:
        return gifts.judge_done(state)
    if state.stage is PromptKind.RUN:
        return refining.judge_done(config, state)
    return gifts.granting(upgrades.gifts_bought(config, state)) or [Prompted(PromptKind.TURN)]
