"""Opens a record by evolving its events. No rule is asked and no physics runs."""

from dataclasses import dataclass
from pathlib import Path

from game.core.errors import BadInput, Refused
from game.core.game import MatchSetup
from game.core.records.format import UNDO, Entry, decode
from game.core.records.lines import GameFinder, RecordLines, read_lines
from game.core.rules import AnyRules, Result
from game.core.turns import Move, Step

# What `evolve` or `judge` may trip over when a line was written by something other than us.
MISFIT = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError, StopIteration)


@dataclass(frozen=True)
class Record:
    file: RecordLines
    steps: tuple[Step, ...]
    result: Result | None

    @property
    def setup(self) -> MatchSetup:
        return self.file.setup

    @property
    def can_go_on(self) -> bool:
        """Whether to offer it unasked. An abandoned puzzle or sandbox is no game to continue."""
        return self.result is None and len(self.setup.players) > 1


def read_record(path: Path, find_game: GameFinder) -> Record:
    file = read_lines(path, find_game)
    rules = file.setup.rules()
    steps: list[Step] = []
    for number, (line, entry) in enumerate(file.entries(), 1):
        try:
            check_number(entry, number)
            _apply(entry, steps, rules, len(file.setup.players))
        except (ValueError, Refused) as problem:
            raise BadInput(str(problem), path, f"line {line}") from None
    return Record(file, tuple(steps), rules.result(steps[-1].after) if steps else None)


def check_number(entry: Entry, expected: int) -> None:
    if entry.number != expected:
        fault = "missing" if entry.number > expected else "repeated"
        raise ValueError(f"lines are {fault}: this is action {entry.number}, not {expected}")


def _check_fit(rules: AnyRules, state: object, seats: int) -> None:
    """What every screen and command relies on, whatever a damaged event has done."""
    result, actor = rules.result(state), rules.actor(state)
    named = (*result.winners,) if result else (actor or 0,)
    if not named or set(named) - set(range(seats)) or (result and len(result.scores) != seats):
        raise ValueError("the seats do not add up")


def _apply(entry: Entry, steps: list[Step], rules: AnyRules, seats: int) -> None:
    if entry.action == UNDO:
        if not 0 < entry.steps <= len(steps):
            raise ValueError(f"cannot undo {entry.steps} of {len(steps)} steps")
        del steps[-entry.steps :]
        return
    if entry.seat is not None and entry.seat >= seats:
        raise ValueError(f"there is no seat {entry.seat}")
    before, draws = (steps[-1].after, steps[-1].move.draws) if steps else (rules.initial(), 0)
    outcome = None if entry.outcome is None else decode(entry.outcome, rules.outcome_types)
    draws = draws if entry.draws is None else entry.draws
    move = Move(rules.parse_action(entry.action), outcome, draws)
    events = tuple(decode(event, rules.event_types) for event in entry.events)
    try:
        after = rules.advance(before, events)
        _check_fit(rules, after, seats)
    except MISFIT:
        raise ValueError("these events do not fit the game so far") from None
    steps.append(Step(entry.seat, move, events, before, after))
