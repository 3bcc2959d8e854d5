"""Tunes the Pipeline bots' weights by self-play, or measures one level against another.

    python scripts/tune_pipeline.py tune --batches 20 --seed 0
    python scripts/tune_pipeline.py match hard,medium --games 100 --seed 1000000

Tuning is temporal-difference learning: a position's outlook should equal the outlook a turn later,
and in the end the final score. Each batch plays some games, refits the weights to the latest
games by least squares, and rewrites the weights file. Keep seeds from 1,000,000 up for matches.
"""

import argparse
import random
import statistics
import time
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.core.config import load_config
from game.core.game import Terms
from game.core.turns import TurnManager
from game.pipeline.bots.building import Breadth
from game.pipeline.bots.outlook import SIGNS, WEIGHTS_FILE, Weights, read, tuned_weights
from game.pipeline.bots.plans import options_from, steps_of
from game.pipeline.bots.plant import turns_left
from game.pipeline.bots.search import Option, Search, Skill
from game.pipeline.bots.survey import Survey
from game.pipeline.game import GAME
from game.pipeline.names import Stage
from game.pipeline.rules import PipelineRules

Array = NDArray[np.float64]

STUDENT = Skill(tiles=Breadth(width=3, kept=1), followed_up=4)
# Experiments cost money, so the students start with a little more than usual.
STARTING_CASH = (40, 45, 50, 60, 70)
SEAT_COUNTS = (2, 2, 2, 3)
EXPERIMENT_SHARE = 0.2
# An experiment is an option that would be best if each were worth about this much more or less.
EXPERIMENT_DOLLARS = 25
GAMES_REMEMBERED = 700
# How far a target looks beyond the next turn's outlook: 0 not at all, 1 to the final score.
TRACE = 0.6
REFITS = 6
# The pull on a weight, in samples' worth: towards its old value, and its neighbours' line.
INERTIA, SMOOTHING = 4.0, 20.0
HEADER = """\
# What each sign in outlook.py is worth with so many turns left.
# Written by scripts/tune_pipeline.py.
"""


class Story(NamedTuple):
    """One player's game. Each row is a turn: the score, then the signs."""

    turns_left: list[int]
    taken: Array
    best: Array  # Differs from `taken` where the student experimented.


def experiment(options: Sequence[Option], generator: random.Random) -> Option:
    """The noise is shared by options that use the same spaces, or the most numerous would win."""
    noise = {option.worked: generator.gauss(0, EXPERIMENT_DOLLARS) for option in options}
    own = EXPERIMENT_DOLLARS / 3
    return max(options, key=lambda o: o.worth + noise[o.worked] + generator.gauss(0, own))


def practise(weights: Weights, seed: int) -> list[Story]:
    generator = random.Random(seed)
    config = load_config(GAME).model_copy(update={"starting_cash": generator.choice(STARTING_CASH)})
    seats = GAME.seat(["bot:random"] * generator.choice(SEAT_COUNTS))
    manager = TurnManager(Terms(GAME, config, seats, seed))
    rules = manager.rules
    assert isinstance(rules, PipelineRules)
    rows: list[list[tuple[int, list[float], list[float]]]] = [[] for _ in seats]
    while manager.result is None:
        state = manager.state
        if manager.actor is None or state.stage is Stage.TANKS:
            manager.play(manager.choices()[0])
            continue
        survey = Survey(rules.config, state)
        options = options_from(Search(survey, STUDENT, weights))
        best = max(options, key=lambda option: option.worth)
        taken = experiment(options, generator) if generator.random() < EXPERIMENT_SHARE else best
        first, second = (
            [score, *signs] for score, signs in (read(survey, o.plant) for o in (taken, best))
        )
        rows[state.turn.seat].append((turns_left(survey, taken.plant), first, second))
        for _, action in steps_of(rules, state, taken.plant.actions):
            manager.play(action)
    stories = []
    for own in rows:
        left, taken_rows, best_rows = zip(*own, strict=True)
        stories.append(Story(list(left), np.array(taken_rows), np.array(best_rows)))
    return stories


def smoothness(knots: Sequence[int]) -> Array:
    """Rows that are zero for a weight that changes evenly with the turns left."""
    slopes = np.diff(np.eye(len(knots)), axis=0) / np.diff(knots)[:, None]
    return np.diff(slopes, axis=0)


def refit(weights: Weights, stories: Sequence[Story]) -> Weights:
    knots = weights.knots
    taken, best = np.array([s.taken for s in stories]), np.array([s.best for s in stories])
    signs = taken[:, :, 1:]
    blend = np.array(
        [np.interp(stories[0].turns_left, [0, *knots], [0, *k]) for k in np.eye(len(knots))]
    ).T
    scales = np.diag(signs.var(axis=0).mean(axis=0) + 1)
    bends = smoothness(knots)
    inertia = INERTIA * np.kron(np.eye(len(knots)), scales)
    normal = inertia + SMOOTHING * np.kron(bends.T @ bends, scales)
    for turn, share in enumerate(blend):
        normal += np.kron(np.outer(share, share), signs[:, turn].T @ signs[:, turn])
    old = table = np.array([weights.by_sign[sign] for sign in SIGNS]).T
    for _ in range(REFITS):
        by_turn = blend @ table
        worths, best_worths = (
            r[:, :, 0] + (r[:, :, 1:] * by_turn).sum(axis=2) for r in (taken, best)
        )
        targets = worths.copy()
        for turn in reversed(range(len(blend) - 1)):
            surprise = targets[:, turn + 1] - worths[:, turn + 1]
            targets[:, turn] = best_worths[:, turn + 1] + TRACE * surprise
        pull = blend.T @ np.einsum("gts,gt->ts", signs, targets - taken[:, :, 0])
        table = np.linalg.solve(normal, pull.ravel() + inertia @ old.ravel()).reshape(old.shape)
    return Weights(knots, dict(zip(SIGNS, table.T.round(3).tolist(), strict=True)))


def save(weights: Weights) -> None:
    rows = [f"  {sign}: {list(weights.by_sign[sign])}\n" for sign in SIGNS]
    text = f"{HEADER}turns_left: {list(weights.knots)}\nweights:\n{''.join(rows)}"
    draft = WEIGHTS_FILE.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(WEIGHTS_FILE)


def tune(batches: int, games: int, seed: int) -> None:
    weights = tuned_weights()
    remembered: deque[list[Story]] = deque(maxlen=GAMES_REMEMBERED)
    for batch in range(batches):
        start = seed + batch * games
        played = [practise(weights, each) for each in range(start, start + games)]
        remembered += played
        weights = refit(weights, [story for game in remembered for story in game])
        save(weights)
        mean = statistics.fmean(story.taken[-1, 0] for game in played for story in game)
        print(f"seeds {start} to {start + games - 1}: ${mean:.0f} a student", flush=True)


def match(levels: list[str], games: int, seed: int, rules: list[str]) -> None:
    """Each seed is played once in every seating, unless all the levels are the same."""
    config, seatings = load_config(GAME, rules), len(levels) if len(set(levels)) > 1 else 1
    wins, scores = dict.fromkeys(levels, 0.0), {level: list[int]() for level in levels}
    began = time.process_time()
    for game in range(games):
        seated = levels[game % seatings :] + levels[: game % seatings]
        players = GAME.seat([f"bot:{level}" for level in seated])
        manager = TurnManager(Terms(GAME, config, players, seed + game // seatings))
        manager.play_on()
        assert manager.result is not None
        for seat, level in enumerate(seated):
            scores[level].append(manager.result.scores[seat])
            wins[level] += (seat in manager.result.winners) / len(manager.result.winners)
    for level, own in scores.items():
        error = statistics.stdev(own) / len(own) ** 0.5 if len(own) > 1 else 0
        print(
            f"{level}: wins {wins[level] / games:.0%}, ${statistics.fmean(own):.0f} ± {error:.0f}"
        )
    print(f"{(time.process_time() - began) / games:.2f} s of CPU a game")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    tuning = commands.add_parser("tune", help="improve the weights file in place")
    tuning.add_argument("--batches", type=int, default=20)
    tuning.add_argument("--games", type=int, default=40, help="in each batch")
    tuning.add_argument("--seed", type=int, default=0)
    matching = commands.add_parser("match", help="play levels against each other")
    matching.add_argument("levels", help="such as hard,medium")
    matching.add_argument("--games", type=int, default=100)
    matching.add_argument("--seed", type=int, default=1_000_000)
    matching.add_argument("--rules", action="append", default=[])
    given = parser.parse_args()
    if given.command == "tune":
        tune(given.batches, given.games, given.seed)
    else:
        match(given.levels.split(","), given.games, given.seed, given.rules)


if __name__ == "__main__":
    main()
