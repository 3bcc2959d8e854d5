"""One trial: its chance, its verdict and its record."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from game.blocks.bodies import body_of
from game.blocks.building.actions import LayOut, LetGo
from game.blocks.falls import Aftermath
from game.core.chance import derive
from game.core.errors import RunFailed
from game.core.game import MatchSetup
from game.core.host import Host
from game.core.records.recorded_game import RecordedGame
from game.core.turns import TurnManager
from game.lab.experiments.analyses import measured, unfinished_move
from game.lab.experiments.collapse import (
    CollapseLimits,
    CollapseRule,
    Peak,
    certain_collapse,
    fallen_bodies,
    peaks_of,
)
from game.lab.experiments.disturbing import (
    Directions,
    DisturbedStructure,
    NoRoom,
    disturbed,
    drawn_directions,
)
from game.lab.experiments.experiment import Experiment, Setup
from game.lab.experiments.factors import level_text
from game.lab.experiments.search import Bracket, Search
from game.lab.experiments.subjects import WholeGames
from game.lab.structures.structure import Structure, structure_of_position
from game.sandbox.game import record_release
from game.tummple.base import layouts
from game.tummple.events import PiecesTaken
from game.tummple.game import GAME as TUMMPLE
from physics import (
    Cylinder,
    Decision,
    PhysicsSettings,
    Settled,
    Sphere,
    TableMotion,
    decide,
    full_verdict,
    quick_verdict,
    settle,
)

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
    note: str = ""  # Why it failed, or why its verdict is in doubt.
    peak: Peak | None = None  # The most of any piece. None if no fall was played.
    bracket: Bracket | None = None  # Of a search. The rest is then of its weakest collapse.
    figures: Mapping[str, float] = field(default_factory=dict)  # As `measured` gives them.


@dataclass(frozen=True)
class Trial:
    setup: Setup
    seed: int
    quick: bool
    number: int  # Within its combination.

    def run(self) -> Finding:
        """Plays the trial. Whatever goes wrong in it makes a failed finding, not an exception."""
        try:
            if isinstance(self.setup.subject, WholeGames):
                manager = TurnManager(self._setup(self.setup.subject))
                return _judge_game(self._played(manager, self.setup.subject))
            scene = self.scene()
            placed = replace(scene.structure, pieces=scene.placed)
            if cause := unfinished_move(placed):
                return Finding(Verdict.FAILED, note=cause)
            if self.setup.search:
                finding = self._searched(self.setup.search, scene)
            else:
                finding = _judge_scene(scene, self.setup.collapse, self.quick)
            if not (self.setup.measures or scene.structure.is_asked_for_collapse):
                return finding
            figures, doubt = measured(placed, self.setup.measures)
            return replace(finding, figures=figures, note=finding.note or doubt)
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
        lay_out = LayOut(scene.released, scene.structure.in_plane_xz)
        record_release(path, scene.structure.config, lay_out, scene.let_go)

    def structure(self) -> Structure:
        """The structure before anything is done to it, or what stands at a whole game's end."""
        subject = self.setup.subject
        if isinstance(subject, WholeGames):
            manager = self._played(TurnManager(self._setup(subject)), subject)
            return structure_of_position("game", manager.state.pieces, self.setup.config)
        if isinstance(subject, Structure):
            return subject
        return self.setup.structure(self.building_chance())

    def building_chance(self) -> random.Random:
        """That from which a generator makes this trial's own structure."""
        return random.Random(derive(self.seed, "build"))

    def scene(self) -> DisturbedStructure:
        """The structure with this trial's placement errors, and what is then done to it."""
        chance = random.Random(self.seed)
        let_go = self.let_go(chance)
        return disturbed(self.structure(), self.setup.disturbance, let_go, chance)

    def let_go(self, chance: random.Random) -> LetGo:
        """What is done to the table. Its directions are the first draws of the trial's chance."""
        levels, ground = self.setup.disturbance, self.setup.ground_motion
        tilt_towards_deg, bump_towards_deg, shake_towards_deg = self._directions(chance)
        table = TableMotion(
            levels.tilt_deg,
            tilt_towards_deg if levels.tilt_deg else 0.0,
            levels.bump_mm_s,
            bump_towards_deg if levels.bump_mm_s else 0.0,
        )
        shaking = ground.shaking(self.number, levels, shake_towards_deg) if ground else None
        return LetGo(table, shaking)

    def directions(self) -> Directions:
        """Those of the tilt, the bump and the shaking, whether given or drawn."""
        return self._directions(random.Random(self.seed))

    def at_intensity(self, level: float) -> "Trial":
        """One run of this trial's search. Every run has the same random draws."""
        assert self.setup.search
        disturbance = self.setup.disturbance.model_copy(update={self.setup.search.factor: level})
        return replace(self, setup=replace(self.setup, disturbance=disturbance, search=None))

    def _searched(self, search: Search, scene: DisturbedStructure) -> Finding:
        findings: dict[float, Finding] = {}
        bodies = [body_of(piece, scene.structure.config) for piece in scene.placed]

        def shaken(level: float) -> DisturbedStructure:
            return replace(scene, let_go=self.at_intensity(level).let_go(random.Random(self.seed)))

        def moves(level: float) -> bool:
            return not quick_verdict(bodies, scene.structure.settings, shaken(level).let_go.motion)

        def collapses(level: float) -> bool:
            findings[level] = _judge_scene(shaken(level), self.setup.collapse, quick=True)
            return findings[level].verdict.is_collapse

        bracket = search.run(moves, collapses)
        level = min(bracket.collapses_at, search.top)
        if findings[level].peak is None and not self.quick:  # Only this run is reported whole.
            findings[level] = _judge_scene(shaken(level), self.setup.collapse, quick=False)
        return replace(findings[level], bracket=bracket)

    @property
    def is_in_plane_xz(self) -> bool:
        subject = self.setup.subject
        is_planar = isinstance(subject, Structure) and subject.in_plane_xz
        return is_planar or self.setup.options.plane is not None

    def _directions(self, chance: random.Random) -> Directions:
        is_shaken = bool(self.setup.ground_motion)
        return drawn_directions(self.setup.disturbance, chance, is_shaken, self.is_in_plane_xz)

    def _setup(self, games: WholeGames) -> MatchSetup:
        return MatchSetup(TUMMPLE, self.setup.config, games.players, self.seed % _GAME_SEEDS)

    def _played(self, manager: TurnManager, games: WholeGames) -> TurnManager:
        if games.layout:
            manager.play(manager.choices()[0])  # Chance draws the first player.
            manager.play(layouts(self.setup.config)[games.layout])
        Host(manager).play_on()
        return manager


def trials_of(experiment: Experiment, combination: int, numbers: range) -> list[Trial]:
    """A trial's chance comes from the seed, its own factors and its number, and nothing else."""
    levels = experiment.levels(combination)
    setup = experiment.setup(levels)
    named = sorted(
        f"{name}={level_text(levels[name])}" for name in levels if name != _NOT_IN_THE_SEED
    )
    seeds = (derive("trial", experiment.seed, *named, number) for number in numbers)
    return [Trial(setup, seed, experiment.quick, n) for seed, n in zip(seeds, numbers, strict=True)]


def trial_at(experiment: Experiment, index: int) -> Trial:
    """The trial of row `index + 1` of results.csv."""
    combination, number = divmod(index, experiment.trials)
    return trials_of(experiment, combination, range(number, number + 1))[0]


def _judge_scene(scene: DisturbedStructure, rule: CollapseRule, quick: bool) -> Finding:
    config, settings = scene.structure.config, scene.structure.settings
    released = placed = [body_of(piece, config) for piece in scene.placed]
    tilt_alone = replace(scene.let_go.disturbance, bump_mm_s=0.0)
    # With a researcher's own limits, a structure that gives way a little has not collapsed.
    has_limits = isinstance(rule, CollapseLimits)
    rate_hz = None if rule == "legacy" else 0  # Only that rule reads the keyframes.
    if quick or scene.is_dynamic:
        at_rest = [body.at_rest() for body in placed]
        decision = decide(at_rest, settings, tilt_alone)
        needs_a_fall = scene.is_dynamic if decision.stands else has_limits
        if quick and not needs_a_fall:
            verdict = Verdict.STANDS if decision.stands else Verdict.FALLS
            return Finding(verdict, note=_doubt(decision, settings))
        released = [body_of(piece, config) for piece in scene.released]
        until = certain_collapse(rule, placed, released) if quick else None
        settled = settle(released, settings, None, scene.let_go.motion, rate_hz, until)
        if settled.was_stopped:
            return Finding(Verdict.FALLS, note=_doubt(decision, settings))
        moved = settled.moved
    else:
        decision = played = full_verdict(placed, settings, tilt_alone, None, rate_hz)
        moved, settled = played.moved, played.settled
    peaks = peaks_of(rule, placed, released, settled)
    fell = fallen_bodies(rule, placed, replace(settled, moved=moved), peaks, settings)
    verdict = Verdict.FALLS if fell or not (decision.stands or has_limits) else Verdict.STANDS
    return Finding(
        verdict if settled.came_to_rest else Verdict.UNSETTLED,
        fell=[scene.placed[index].id for index in fell],
        moved=[scene.placed[index].id for index in moved],
        note=_doubt(decision, settings) or _braking(settled),
        peak=Peak(*map(max, zip(*peaks, strict=True))),
    )


def _doubt(decision: Decision, settings: PhysicsSettings) -> str:
    gave_up = decision.by_pybullet_alone and not settings.bullet_only
    return "statics gave up, so the verdict is pybullet's alone" if gave_up else ""


def _braking(settled: Settled) -> str:
    rolls = any(isinstance(settled.bodies[i].shape, Sphere | Cylinder) for i in settled.moved)
    is_braked = rolls and settled.damped_from_s is not None
    return "what still rolled or rocked after some seconds was braked" if is_braked else ""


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
