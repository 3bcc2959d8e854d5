"""The one turn manager: every action of every game passes through it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from game.core.chance import Chance, bot_generator
from game.core.errors import Refused
from game.core.game import MatchSetup
from game.core.rules import AnyRules, Result, Watcher


@dataclass(frozen=True, slots=True)
class Move:
    """An action that has been checked and resolved, but not yet judged."""

    action: Any
    outcome: Any
    draws: int  # Since the game began, this move's included.


@dataclass(frozen=True, slots=True)
class Step:
    """A move that has been played."""

    seat: int | None
    move: Move
    events: tuple[Any, ...]
    before: Any
    after: Any


class Recorder(Protocol):
    def played(self, step: Step) -> None: ...

    def undone(self, step_count: int) -> None: ...


@dataclass(frozen=True, slots=True)
class Position:
    """All that choosing and resolving need, so that another process can do them."""

    state: Any
    seed: int
    draws: int
    step_number: int

    def check(self, rules: AnyRules, action: Any) -> None:
        if rules.result(self.state) is not None:
            raise Refused("game-over", "The game has ended.")
        rules.check(self.state, action)

    def resolve(self, rules: AnyRules, action: Any, watch: Watcher | None = None) -> Move:
        self.check(rules, action)
        chance = Chance(self.seed, self.draws)
        outcome = rules.resolve(self.state, action, chance, watch)
        return Move(action, outcome, chance.draws)

    def automatic_action(self, setup: MatchSetup, rules: AnyRules) -> Any:
        """What chance does next, or what the bot whose prompt is open chooses."""
        seat = rules.actor(self.state)
        if seat is None:
            return rules.choices(self.state)[0]
        player = setup.players[seat]
        if player.bot is None:
            raise Refused("a-person-decides", f"It is {player.name}'s turn.")
        bot = setup.game.bots[player.bot]()
        return bot.choose(rules, self.state, bot_generator(self.seed, self.step_number))


class TurnManager:
    """Knows the seats, who may act, undo and recording. The game's rules know the rest."""

    def __init__(
        self, setup: MatchSetup, steps: Sequence[Step] = (), recorder: Recorder | None = None
    ) -> None:
        self.setup = setup
        self.rules = setup.rules()
        self.recorder = recorder
        self._initial = self.rules.initial()
        self._steps = list(steps)

    @property
    def steps(self) -> Sequence[Step]:
        """The game so far, without what was undone."""
        return self._steps

    @property
    def state(self) -> Any:
        return self._steps[-1].after if self._steps else self._initial

    @property
    def position(self) -> Position:
        draws = self._steps[-1].move.draws if self._steps else 0
        return Position(self.state, self.setup.seed, draws, len(self._steps))

    @property
    def actor(self) -> int | None:
        return self.rules.actor(self.state)

    @property
    def result(self) -> Result | None:
        return self.rules.result(self.state)

    @property
    def waits_for_person(self) -> bool:
        return self.result is None and self._is_person(self.actor)

    def choices(self) -> Sequence[Any]:
        return () if self.result else self.rules.choices(self.state)

    def play(self, action: Any, seat: int | None = None) -> Step:
        """Plays an action, or raises `Refused` and changes nothing.

        With `seat`, the action is refused unless it is that player's turn.
        """
        if seat is not None and seat != self.actor:
            raise Refused("wait-for-your-turn", "It is not your turn.")
        return self.commit(self.position.resolve(self.rules, action))

    def commit(self, move: Move) -> Step:
        """Plays a move that was resolved from the present position."""
        before = self.state
        events = tuple(self.rules.judge(before, move.action, move.outcome))
        step = Step(self.actor, move, events, before, self.rules.advance(before, events))
        self._steps.append(step)
        if self.recorder:
            self.recorder.played(step)
        return step

    def play_on(self, on_step: Callable[[Step], None] | None = None) -> None:
        """Lets chance and the bots act, until a person must decide or the game ends."""
        while self.result is None and not self._is_person(self.actor):
            step = self.play(self.position.automatic_action(self.setup, self.rules))
            if on_step:
                on_step(step)

    def undo_depth(self) -> int:
        """How many steps `undo` would take back. Raises `Refused` if it may not."""
        if self.setup.practice:
            for depth, step in enumerate(reversed(self._steps), 1):
                if self._is_person(step.seat):
                    return depth
        elif self._steps:
            last = self._steps[-1]
            if self.result is not None:
                raise Refused("game-over", "The game has ended.")
            if last.move.outcome is not None or last.seat is None:
                raise Refused(
                    "undo-stops-at-news",
                    "Only a practice game can take back a roll, a draw or a released piece.",
                )
            if last.seat != self.actor:
                raise Refused(
                    "undo-own-turn", "Only a practice game can take back a finished turn."
                )
            return 1
        raise Refused("nothing-to-undo", "There is nothing to undo.")

    def undo(self) -> None:
        """Takes back the last action. In practice, all since a person's last action."""
        depth = self.undo_depth()
        del self._steps[-depth:]
        if self.recorder:
            self.recorder.undone(depth)

    def _is_person(self, seat: int | None) -> bool:
        return seat is not None and self.setup.players[seat].bot is None
