"""Pipeline's expert against that of the release which BENCHMARK_RELEASE names, in speed and play.

They play BENCHMARK_GAMES games against each other, and both are asked for every turn. A game's lead
varies by $500, so the games alone say little about strength. Where the two would play differently,
a far larger search therefore judges both turns.
"""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.expert_peer import expert_game, timed_turn
from benchmarks.measurement import Measurement, half_interval
from game.core.garbage import collector_paused
from game.core.turns import TurnManager
from game.pipeline.advice.judge import Depth, ending_of, searched
from game.pipeline.advice.summary import summarize
from game.pipeline.bots.levels import EXPERT
from game.pipeline.bots.search.lookahead import Lookahead
from game.pipeline.bots.search.plans import search_of
from game.pipeline.rules import PipelineRules

GAMES = int(os.environ.get("BENCHMARK_GAMES", "6"))
FIRST_SEED = 2_000_000
SEAT_COUNTS = (2, 3, 4, 2, 2, 3)  # Of the games, in turn.
# A turn gets this search to itself, which is more than either expert spends on all its options.
JUDGES_DEPTH = Depth(turns=7, beam=14, averaged=3)
# It is no weaker if it plays so many turns alike, or else if the lower end of its judged gain's
# interval is at least this many dollars a game, about 2% of a score. Few games widen the interval.
LEAST_ALIKE_PERCENT, LEAST_GAIN = 98, -25


class ComparedTurn(NamedTuple):
    ours_s: float
    release_s: float
    is_alike: bool
    gain: float  # How much more our turn is judged to be worth, in dollars.


class ComparedGame(NamedTuple):
    seat_count: int
    turns: list[ComparedTurn]
    lead: float  # Of our seats' mean score over that of the release's.


@collector_paused()
def judged_gain(manager: TurnManager, ours: Sequence[str], theirs: Sequence[str]) -> float:
    rules, state = manager.rules, manager.state
    assert isinstance(rules, PipelineRules)
    turns = [summarize(rules, state, [*map(rules.parse_action, each)]) for each in (ours, theirs)]
    lookahead = Lookahead(search := search_of(rules, state, EXPERT))
    (our_worth, _), (their_worth, _) = (
        searched(lookahead, ending_of(search, turn), JUDGES_DEPTH) for turn in turns
    )
    return our_worth - their_worth


def compared_game(peer: "subprocess.Popen[str]", number: int) -> ComparedGame:
    assert peer.stdin
    assert peer.stdout
    seed, seat_count = FIRST_SEED + number, SEAT_COUNTS[number % len(SEAT_COUNTS)]
    manager, turns = expert_game(seed, seat_count), []
    our_seats = range(number % 2, seat_count, 2)
    while manager.result is None:
        if manager.actor is None:
            manager.play(manager.choices()[0])
            continue
        ours, ours_s = timed_turn(manager)
        actions = [str(step.move.action) for step in manager.steps]
        print(json.dumps([seed, seat_count, actions]), file=peer.stdin, flush=True)
        theirs, release_s = json.loads(peer.stdout.readline())
        gain = 0 if ours == theirs else judged_gain(manager, ours, theirs)
        turns.append(ComparedTurn(ours_s, release_s, ours == theirs, gain))
        for text in ours if manager.actor in our_seats else theirs:
            manager.play(manager.rules.parse_action(text))
    scores = dict(enumerate(manager.result.scores))
    our_scores = [scores.pop(seat) for seat in our_seats]
    return ComparedGame(seat_count, turns, fmean(our_scores) - fmean(scores.values()))


def strength(turns: Sequence[ComparedTurn], turns_each: float) -> Iterator[Measurement]:
    """Either bound shows that it is no weaker, so only the one that decides is given."""
    alike = 100 * fmean(turn.is_alike for turn in turns)
    plays_alike = alike >= LEAST_ALIKE_PERCENT
    name = f"Turns that both play alike, of {len(turns)}"
    yield Measurement(name, alike, "%", at_least=LEAST_ALIKE_PERCENT if plays_alike else None)
    gains = [turn.gain * turns_each for turn in turns]
    gain, least = fmean(gains), None if plays_alike else LEAST_GAIN
    yield Measurement("Its judged gain in a game", gain, "$")
    name = "The lower end of that gain's 95% interval"
    yield Measurement(name, gain - half_interval(gains), "$", at_least=least)


def figures(games: Sequence[ComparedGame]) -> Iterator[Measurement]:
    turns = [turn for game in games for turn in game.turns]
    ours_s, release_s = fmean(t.ours_s for t in turns), fmean(t.release_s for t in turns)
    yield Measurement(f"The expert's mean turn, with {games[0].seat_count} players", ours_s, "s")
    yield Measurement("Its speed against the release's", release_s / ours_s, "times", at_least=3)
    yield from strength(turns, len(turns) / sum(game.seat_count for game in games))
    if len(leads := [game.lead for game in games]) > 1:
        wins = sum(lead > 0 for lead in leads)
        name = f"Its lead, ahead in {wins} of {len(leads)} games, ± {half_interval(leads):.0f}"
        yield Measurement(name, fmean(leads), "$")


def measure() -> Iterator[Measurement]:
    if not (python := os.environ.get("BENCHMARK_RELEASE")):
        return
    command = [python, "-I", str(Path(__file__).with_name("expert_peer.py"))]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        games = [compared_game(peer, number) for number in range(GAMES)]
    for seat_count in sorted({game.seat_count for game in games}):
        yield from figures([game for game in games if game.seat_count == seat_count])
