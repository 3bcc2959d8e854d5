"""One trial: its chance, its verdict and its record."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from game.blocks.bodies import body_of, physics_settings
from game.blocks.falls import Aftermath
from game.core.chance import derive
from game.core.errors import RunFailed
from game.core.game import MatchSetup
from game.core.records.recorded_game import RecordedGame
from game.core.turns import TurnManager
from game.lab.disturbing import DisturbedStructure, NoRoom, disturbed
from game.lab.experiments import Experiment, Setup
from game.lab.factors import level_text
from game.lab.generators import Generator
from game.lab.structures import Structure, structure_of_position
from game.lab.subjects import WholeGames
from game.sandbox.game import record_fall
from game.tummple.base import layouts
from game.tummple.events import PiecesTaken
from game.tummple.game import GAME as TUMMPLE
from physics import Body, PhysicsSettings, full_verdict, quick_verdict, settle
from physics.verdict import BEDDING_MM

# The engines are compared on the same draws.
_NOT_IN_THE_SEED = "rules.physics.engine"
_GAME_SEEDS = 10**9


class Verdict(StrEnum):
    STANDS = "stands"
    FALLS = "falls"
    UNSETTLED = "unsettled"  # Still moving when its time ran out. Counts as a collapse.
    FAILED = "failed"  # Could not be run. Counts as nothing.

    @property
    def is_collapse(self) -> bool:
        return self in (Verdict.FALLS, Verdict.UNSETTLED)


@dataclass(frozen=True)
class Finding:
    """Pieces are named by their index in the structure, or by their id in the game."""

    verdict: Verdict
    fell: Sequence[int] = ()
    moved: Sequence[int] = ()
    turns: int | None = None
    collapses: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Trial:
    setup: Setup
    seed: int
    quick: bool

    def run(self) -> Finding:
        try:
            if isinstance(self.setup.subject, WholeGames):
                manager = TurnManager(self._setup(self.setup.subject))
                return _judge_game(self._played(manager, self.setup.subject))
            return _judge_scene(self.scene(), self.quick)
        except NoRoom as problem:
            return Finding(Verdict.FAILED, note=str(problem))
        except Exception as error:  # One trial's fault must not cost a long run its other results.
            return Finding(Verdict.FAILED, note=f"{type(error).__name__}: {error}")

    def record(self, path: Path) -> None:
        """Writes the trial for the replay viewer."""
        if isinstance(self.setup.subject, WholeGames):
            with RecordedGame.begin(self._setup(self.setup.subject), path) as recorded_game:
                self._played(recorded_game.manager, self.setup.subject)
            if recorded_game.writer.warning:
                raise RunFailed(recorded_game.writer.warning)
            return
        try:
            scene = self.scene()
        except NoRoom as problem:
            raise RunFailed(f"this trial failed, so there is nothing to see: {problem}") from None
        record_fall(path, scene.config, scene.released, scene.shove)

    def structure(self) -> Structure:
        """Before anything is done to it. Of a whole game, what stands at its end."""
        subject = self.setup.subject
        if isinstance(subject, WholeGames):
            manager = self._played(TurnManager(self._setup(subject)), subject)
            return structure_of_position("game", manager.state.pieces, self.setup.config)
        if isinstance(subject, Generator):
            return subject.structure(self.setup.config, random.Random(derive(self.seed, "build")))
        return subject

    def scene(self) -> DisturbedStructure:
        return disturbed(self.structure(), self.setup.disturbance, random.Random(self.seed))

    def _setup(self, games: WholeGames) -> MatchSetup:
        return MatchSetup(TUMMPLE, self.setup.config, games.players, self.seed % _GAME_SEEDS)

    def _played(self, manager: TurnManager, games: WholeGames) -> TurnManager:
        if games.layout:
            manager.play(manager.choices()[0])  # Chance draws the first player.
            manager.play(layouts(self.setup.config)[games.layout])
        manager.play_on()
        return manager


def trials_of(experiment: Experiment, combination: int, numbers: range) -> list[Trial]:
    """A trial's chance comes from the seed, its own factors and its number, and nothing else."""
    levels = experiment.levels(combination)
    setup = experiment.setup(levels)
    named = sorted(
        f"{name}={level_text(levels[name])}" for name in levels if name != _NOT_IN_THE_SEED
    )
    seeds = (derive("trial", experiment.seed, *named, number) for number in numbers)
    return [Trial(setup, seed, experiment.quick) for seed in seeds]


def trial_at(experiment: Experiment, index: int) -> Trial:
    combination, number = divmod(index, experiment.trials)
    return trials_of(experiment, combination, range(number, number + 1))[0]


def _judge_scene(scene: DisturbedStructure, quick: bool) -> Finding:
    settings = physics_settings(scene.config)
    placed = [body_of(piece, scene.config) for piece in scene.placed]
    steady = replace(scene.shove, bump_mm_s=0.0)
    if quick or scene.is_dynamic:
        stands = quick_verdict(placed, settings, steady)
        if quick and not (stands and scene.is_dynamic):
            return Finding(Verdict.STANDS if stands else Verdict.FALLS)
        released = [body_of(piece, scene.config) for piece in scene.released]
        settled = settle(released, settings, shove=scene.shove)
        moved = settled.moved
    else:
        verdict = full_verdict(placed, settings, steady)
        stands, moved, settled = verdict.stands, verdict.moved, verdict.settled
    fell = [i for i in moved if _has_fallen(placed[i], settled.bodies[i], settings)]
    word = Verdict.STANDS if stands and not fell else Verdict.FALLS
    ids = [piece.id for piece in scene.placed]
    return Finding(
        word if settled.came_to_rest else Verdict.UNSETTLED,
        fell=[ids[index] for index in fell],
        moved=[ids[index] for index in moved],
    )


def _has_fallen(placed: Body, after: Body, settings: PhysicsSettings) -> bool:
    """Whether it ends lower or lies another way up. Sliding along a face is not falling."""
    sunk_mm = placed.centre_of_mass[2] - after.centre_of_mass[2]
    turned_deg = math.degrees(math.dist(placed.rows[2], after.rows[2]))
    return sunk_mm > BEDDING_MM or turned_deg > settings.level_deg


def _judge_game(manager: TurnManager) -> Finding:
    events = [event for step in manager.steps for event in step.events]
    takings = [event.bricks for event in events if isinstance(event, PiecesTaken) and event.bricks]
    outcomes = (step.move.outcome for step in manager.steps)
    turns = [outcome for outcome in outcomes if isinstance(outcome, Aftermath)]
    verdict = Verdict.FALLS if takings else Verdict.STANDS
    if not all(stage.came_to_rest for turn in turns for stage in turn.stages):
        verdict = Verdict.UNSETTLED
    fell = sorted(brick for bricks in takings for brick in bricks)
    return Finding(verdict, fell, turns=len(turns), collapses=len(takings))
