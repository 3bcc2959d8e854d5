"""Tunes the Pipeline bots' weights by self-play, or measures one level against another.

    python scripts/tune_pipeline.py tune --batches 20 --seed 0
    python scripts/tune_pipeline.py match hard,medium --games 100 --seed 1000000

Tuning is temporal-difference learning: a position's outlook should equal the outlook a turn later,
and in the end the final score. Rival options are compared in the same way, a turn on.
Each batch plays some games, refits the weights to the latest games by least squares, and rewrites
the weights file. That does not always help, so keep the result only if a match says that it did.
Seeds from 1,000,000 up are kept for matches.
"""

import argparse
import operator
import random
import statistics
import time
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.core.config import load_config
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.host import Host
from game.core.turns import TurnManager
from game.pipeline.bots.building import Breadth
from game.pipeline.bots.outlook import WEIGHTS_FILE, Weights, tuned_weights
from game.pipeline.bots.plans import options_from, steps_of
from game.pipeline.bots.plant import turns_left
from game.pipeline.bots.search import Search, Skill, TurnCandidate
from game.pipeline.bots.signs import SIGNS, read
from game.pipeline.bots.survey import Survey
from game.pipeline.game import GAME
from game.pipeline.names import PromptKind, Upgrade
from game.pipeline.rules import PipelineRules

Array = NDArray[np.float64]
WORTH = operator.attrgetter("worth")

STUDENT = Skill(tiles=Breadth(width=3, kept=1), followed_up=4)
# Experiments cost money, so the students start with a little more than usual.
STARTING_CASH = (40, 45, 50, 60, 70)
SEAT_COUNTS = (2, 2, 2, 3)
EXPERIMENT_SHARE = 0.15
# An experiment is an option that would be best if each were worth about this much more or less.
EXPERIMENT_DOLLARS = 30
# Each student overrates the levels of one upgrade by this much, so that all of them get tried.
FAVOURITE_DOLLARS = 60
RIVALS = 3
# Options differ more early on: a rival strays one more `EXPERIMENT_DOLLARS` for so many turns left.
TURNS_PER_SPREAD = 8
COMMON_SHARE = 0.5
GAMES_REMEMBERED = 500
# How far a target looks beyond the next turn's outlook: 0 not at all, 1 to the final score.
TRACE = 0.7
REFITS = 12
SWEEPS = 15
# In samples' worth: a comparison of rivals; the pull to the first weights; that to a straight line.
RIVAL_WEIGHT, INERTIA, SMOOTHING = 3.0, 8.0, 600.0
# The other signs are good news. Holding every weight to its side of zero stops much overfitting.
BAD_NEWS = ("step_costs", "due_late", "due_beyond_reach", "future_beyond_reach", "cannot_run")
EITHER_NEWS = ("constant", "works_score", "stock_score", "due", "penalty_step", "idle_crude")
HEADER = """\
# What each sign in signs.py is worth with so many turns left.
# Written by scripts/tune_pipeline.py.
"""


class Lesson(NamedTuple):
    """One turn. A reading is a score followed by its signs."""

    turns_left: int
    taken: Array
    best: Array  # Differs from `taken` where the student experimented.
    rivals: Array  # Some options' readings, less their mean.
    sequels: Array  # The same, of the best option a turn after each.


def experiment(
    options: Sequence[TurnCandidate], generator: random.Random, scale: float = 1
) -> TurnCandidate:
    """Most of the noise is shared by options that use the same spaces, or the many would win."""
    spread = EXPERIMENT_DOLLARS * scale
    noise = {option.worked: generator.gauss(0, spread) for option in options}
    return max(options, key=lambda o: o.worth + noise[o.worked] + generator.gauss(0, spread / 2))


def study(
    search: Search, options: list[TurnCandidate], taken: TurnCandidate, generator: random.Random
) -> Lesson:
    def readings(chosen: Sequence[TurnCandidate]) -> Array:
        found = (read(search.survey, option.plant) for option in chosen)
        return np.array([[score, *signs] for score, signs in found])

    left, best = turns_left(search.survey, taken.plant), max(options, key=WORTH)
    rivals = [best]
    for _ in range(RIVALS - 1):
        others = [option for option in options if all(option.worth != r.worth for r in rivals)]
        rivals.append(experiment(others or options, generator, scale=1 + left / TURNS_PER_SPREAD))
    sequels = [max(search.next_turns(r.plant), key=WORTH) for r in rivals] if left else rivals
    now, later = readings(rivals), readings(sequels)
    return Lesson(left, readings([taken])[0], now[0], now - now.mean(0), later - later.mean(0))


def practise(weights: Weights, seed: int) -> list[list[Lesson]]:
    """One game's lessons, by seat."""
    generator = random.Random(seed)
    cash = Document({"starting_cash": generator.choice(STARTING_CASH)}, "tuning")
    config = load_config(GAME, [cash])
    seats = GAME.seat(["bot:random"] * generator.choice(SEAT_COUNTS))
    manager = TurnManager(MatchSetup(GAME, config, seats, seed))
    rules = manager.rules
    assert isinstance(rules, PipelineRules)
    favourites = [generator.choice(list(Upgrade)) for _ in seats]
    lessons: list[list[Lesson]] = [[] for _ in seats]
    while manager.result is None:
        state, seat = manager.state, manager.actor
        if seat is None or state.stage is PromptKind.TANKS:
            manager.play(manager.choices()[0])
            continue
        search = Search(Survey(rules.config, state), STUDENT, weights)
        options = options_from(search)
        liked = [
            o._replace(worth=o.worth + FAVOURITE_DOLLARS * o.plant.upgrades.count(favourites[seat]))
            for o in options
        ]
        taken = experiment(liked, generator, scale=generator.random() < EXPERIMENT_SHARE)
        lessons[seat].append(study(search, options, taken, generator))
        for _, action in steps_of(rules, state, taken.plant.actions):
            manager.play(action)
    return lessons


def solve_within_bounds(normal: Array, pull: Array, start: Array) -> Array:
    """Least squares by coordinate descent, with each weight kept to its side of zero."""
    sides = [0 if sign in EITHER_NEWS else -1 if sign in BAD_NEWS else 1 for sign in SIGNS]
    found = start.ravel().copy()
    for _ in range(SWEEPS):
        for index, row in enumerate(normal):
            weight = found[index] + (pull[index] - row @ found) / row[index]
            found[index] = weight if weight * sides[index % len(SIGNS)] >= 0 else 0
    return found.reshape(start.shape)


def as_table(weights: Weights) -> Array:
    return np.array([weights.by_sign[sign] for sign in SIGNS]).T


def sizes(signs: Array) -> Array:
    """How much each sign varies, squared. A rare one counts by its size when it does occur."""
    occurs = signs != 0
    when_present = (signs**2).sum(axis=(0, 1)) / (occurs.sum(axis=(0, 1)) + 1)
    is_common = occurs.mean(axis=(0, 1)) > COMMON_SHARE
    return np.diag(np.where(is_common, signs.var(axis=0).mean(axis=0), when_present) + 1)


def traced_targets(worths: Array, best_worths: Array) -> Array:
    """By game and turn. An experiment's cost is not held against the position before it."""
    targets = worths.copy()
    for turn in reversed(range(worths.shape[1] - 1)):
        surprise = targets[:, turn + 1] - worths[:, turn + 1]
        targets[:, turn] = best_worths[:, turn + 1] + TRACE * surprise
    return targets


def refit(weights: Weights, first: Weights, stories: Sequence[Sequence[Lesson]]) -> Weights:
    """The arrays' axes are game (g), turn (t), rival (r) and sign (s)."""
    knots, unit = weights.knots, np.eye(len(weights.knots))
    turns, taken, best, rivals, sequels = (
        np.array([[lesson[field] for lesson in story] for story in stories])
        for field in range(len(Lesson._fields))
    )
    blend = np.array([np.interp(turns[0], [0, *knots], [0, *knot]) for knot in unit]).T
    signs, contrasts = taken[..., 1:], rivals[..., 1:]
    bends = np.diff(np.diff(unit, axis=0) / np.diff(knots)[:, None], axis=0)
    inertia = INERTIA * np.kron(unit, sizes(signs))
    normal = inertia + SMOOTHING * np.kron(bends.T @ bends, sizes(signs))
    for turn, share in enumerate(blend):
        flat = contrasts[:, turn].reshape(-1, len(SIGNS))
        gram = signs[:, turn].T @ signs[:, turn] + RIVAL_WEIGHT * flat.T @ flat
        normal += np.kron(np.outer(share, share), gram)
    table = as_table(weights)
    for _ in range(REFITS):
        by_turn = np.hstack([np.ones((len(blend), 1)), blend @ table])
        targets = traced_targets((taken * by_turn).sum(axis=2), (best * by_turn).sum(axis=2))
        later = np.einsum("gtrs,ts->gtr", sequels, np.vstack([by_turn[1:], by_turn[-1]]))
        pull = np.einsum("gts,gt->ts", signs, targets - taken[..., 0])
        pull += RIVAL_WEIGHT * np.einsum("gtrs,gtr->ts", contrasts, later - rivals[..., 0])
        anchored = (blend.T @ pull).ravel() + inertia @ as_table(first).ravel()
        table = solve_within_bounds(normal, anchored, table)
    return Weights(knots, dict(zip(SIGNS, table.T.round(3).tolist(), strict=True)))


def save(weights: Weights) -> None:
    rows = [f"  {sign}: {list(weights.by_sign[sign])}\n" for sign in SIGNS]
    text = f"{HEADER}turns_left: {list(weights.knots)}\nweights:\n{''.join(rows)}"
    draft = WEIGHTS_FILE.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(WEIGHTS_FILE)


def tune(batches: int, games: int, seed: int) -> None:
    weights = first = tuned_weights()
    remembered: deque[list[list[Lesson]]] = deque(maxlen=GAMES_REMEMBERED)
    for batch in range(batches):
        start = seed + batch * games
        played = [practise(weights, each) for each in range(start, start + games)]
        remembered += played
        weights = refit(weights, first, [story for game in remembered for story in game])
        save(weights)
        mean = statistics.fmean(story[-1].taken[0] for game in played for story in game)
        print(f"seeds {start} to {start + games - 1}: ${mean:.0f} a student", flush=True)


def match(levels: list[str], games: int, seed: int, rules: list[str]) -> None:
    """Each seed is played once in every seating, unless all the levels are the same."""
    config, seatings = load_config(GAME, rules), len(levels) if len(set(levels)) > 1 else 1
    wins, scores = dict.fromkeys(levels, 0.0), {level: list[int]() for level in levels}
    began = time.process_time()
    for game in range(games):
        seated = levels[game % seatings :] + levels[: game % seatings]
        players = GAME.seat([f"bot:{level}" for level in seated])
        manager = TurnManager(MatchSetup(GAME, config, players, seed + game // seatings))
        Host(manager).play_on()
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
    tuning = commands.add_parser("tune", help="refit the weights file in place")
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
