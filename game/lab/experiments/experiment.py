"""An experiment: its combinations of levels, and what the trials of each share."""

import itertools
import math
import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from game.blocks.config import BlocksConfig, GameConfig
from game.core.errors import BadInput
from game.core.files.document import Document
from game.core.files.models import validate
from game.lab.experiments.analyses import LoadLevels, Measure, measured_columns, with_load_levels
from game.lab.experiments.collapse import CollapseLimits, CollapseRule
from game.lab.experiments.factors import (
    FRICTION,
    Disturbance,
    Levels,
    levels_text,
    rule_changes,
)
from game.lab.experiments.picture_options import PictureOptions
from game.lab.experiments.search import Search
from game.lab.experiments.subjects import Subject, WholeGames
from game.lab.ground.ground_motion import GroundMotion
from game.lab.structures.generator import Generator
from game.lab.structures.options import CONVERSIONS, ReadingOptions
from game.lab.structures.preparing import prepared
from game.lab.structures.structure import Structure, config_from
from physics import quick_verdict

# A sweep of small structures is gone through several times, so more of those are remembered.
_REMEMBERED_SETUPS, _REMEMBERED_SMALL_SETUPS, _SMALL_PIECES = 64, 1000, 20
_MOST_WARNINGS = 20


class Remarks(NamedTuple):
    notes: tuple[str, ...]  # How the structure was read, and how far it was settled.
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Setup:
    """All that the trials of one combination share."""

    config: BlocksConfig
    subject: Structure | Generator | WholeGames
    disturbance: Disturbance
    options: ReadingOptions
    ground_motion: GroundMotion | None
    collapse: CollapseRule
    search: Search | None = None  # With one, `disturbance` has the strongest shaking that it tries.
    measures: tuple[Measure, ...] = ()

    def structure(self, chance: random.Random) -> Structure:
        """The structure, which a random generator makes anew from `chance`."""
        if isinstance(self.subject, Generator):
            return prepared(self.subject.structure(self.config, chance), self.options)
        assert isinstance(self.subject, Structure)
        return self.subject


@dataclass(frozen=True)
class Experiment:
    """A sweep of trials, numbered from 0 by combination and then by trial, as results list them."""

    name: str
    description: str
    subject: Subject = field(repr=False)
    config: BlocksConfig = field(repr=False)
    factors: Mapping[str, tuple[Any, ...]]
    trials: int  # Of each combination.
    seed: int
    quick: bool
    ground_motion: GroundMotion | None = field(default=None, repr=False)
    collapse: CollapseRule = "visible"
    reading_warnings: tuple[str, ...] = field(default=(), repr=False, compare=False)
    search: Search | None = None
    measures: tuple[Measure, ...] = ()
    pictures: PictureOptions | None = None

    @cached_property
    def _made(self) -> dict[str, tuple[BlocksConfig, Any]]:
        """The rules and the subject of recent combinations, by the levels that shape them."""
        return {}

    @property
    def combination_count(self) -> int:
        return math.prod(map(len, self.factors.values()))

    @property
    def trial_count(self) -> int:
        return self.combination_count * self.trials

    @cached_property
    def plays_falls(self) -> bool:
        """Whether its trials of a structure need more than a verdict from statics."""
        if not self.quick or self.ground_motion or isinstance(self.collapse, CollapseLimits):
            return True
        if {"bump_mm_s", "drop_mm", "push_mm_s"}.intersection(self.factors):
            return True
        structure = self.setup(self.levels(0)).structure(random.Random(0))
        return any(piece.is_thrown for piece in structure.pieces)

    @cached_property
    def measured_columns(self) -> list[str]:
        """The columns of figures from the analyses of loads, thrust and moving supports."""
        if self.subject.is_game:
            return []
        has_moves = bool({"move_scale", "moves_mm"}.intersection(self.factors))
        first = self.setup(self.levels(0))
        has_moves = has_moves or first.structure(random.Random(0)).is_asked_for_collapse
        return measured_columns(self.measures, has_moves)

    def levels(self, combination: int) -> dict[str, Any]:
        """Each factor's value in a combination. The last factor changes fastest."""
        chosen = {}
        for name, levels in reversed(list(self.factors.items())):
            combination, place = divmod(combination, len(levels))
            chosen[name] = levels[place]
        return {name: chosen[name] for name in self.factors}

    def setup(self, levels: Levels) -> Setup:
        """What the trials with these levels share."""
        disturbing = {k: v for k, v in levels.items() if k in Disturbance.model_fields}
        others = {k: v for k, v in levels.items() if k not in disturbing}
        if (key := levels_text(others)) not in self._made:
            config = self._config_with(rule_changes(others))
            if self.subject.is_game:
                config = validate(GameConfig, Document(config.model_dump(mode="json"), "rules"))
            parameters = {k: v for k, v in others.items() if k in self.subject.parameters}
            made = self.subject.made(config, parameters)
            if FRICTION in others and isinstance(made, Structure):
                made = _with_the_rules_friction(made)
            if loading := {k: v for k, v in others.items() if k in LoadLevels.model_fields}:
                if not isinstance(made, Structure):
                    raise BadInput("this needs one structure for all trials; give it a seed")
                made = with_load_levels(made, validate(LoadLevels, Document(loading, "")))
            is_small = not isinstance(made, Structure) or len(made.pieces) <= _SMALL_PIECES
            if len(self._made) >= (_REMEMBERED_SMALL_SETUPS if is_small else _REMEMBERED_SETUPS):
                self._made.clear()
            self._made[key] = config, made
        given = self.ground_motion.given if self.ground_motion else {}
        if self.search:
            given = given | {self.search.factor: self.search.top}
        disturbance = validate(Disturbance, Document(given | disturbing, ""))
        options = self.subject.options
        return Setup(
            *self._made[key],
            disturbance,
            options,
            self.ground_motion,
            self.collapse,
            self.search,
            self.measures,
        )

    def remarks(self) -> Remarks:
        """All that can be said before a trial is run."""
        return self._remarks

    @cached_property
    def _remarks(self) -> Remarks:
        if self.subject.is_game:
            return Remarks((), ())
        shaping = {k: v for k, v in self.factors.items() if k not in Disturbance.model_fields}
        shapes = [
            dict(zip(shaping, each, strict=True)) for each in itertools.product(*shaping.values())
        ]
        found: dict[str, list[Levels]] = defaultdict(list)
        for levels in shapes:
            for warning in self.setup(levels).structure(random.Random(0)).doubts():
                found[warning].append(levels)
        warnings = list(self.reading_warnings)
        for warning, where in found.items():
            is_general = len(where) == len(shapes)
            others = f" and {len(where) - 1:,} more" if len(where) > 1 else ""
            warnings.append(
                warning if is_general else f"with {levels_text(where[0])}{others}: {warning}"
            )
        if len(shapes) == 1 and self._falls_undisturbed(self.setup(shapes[0])):
            warnings.append("the structure falls even when nothing disturbs it")
        if self.ground_motion and (count := self.ground_motion.record_count) > self.trials:
            unused = f"{count - self.trials} of the {count} records are never used"
            warnings.append(f"{unused}; set trials to {count}")
        warnings = list(dict.fromkeys(warnings))
        if (untold := len(warnings) - _MOST_WARNINGS) > 1:
            warnings[_MOST_WARNINGS:] = [f"there are {untold:,} more warnings like these"]
        first = self.setup(shapes[0]).structure(random.Random(0))
        return Remarks(first.notes, tuple(warnings))

    def _falls_undisturbed(self, setup: Setup) -> bool:
        """Whether the results would blame a disturbance for a fall that needs none."""
        is_disturbed = self.ground_motion or {"tilt_deg", "bump_mm_s", "drop_mm"} & {*self.factors}
        if not (is_disturbed and isinstance(setup.subject, Structure)):
            return False
        at_rest = [body.posed(body.at, body.quat) for body in setup.subject.bodies]
        return not quick_verdict(at_rest, setup.subject.settings)

    def written_out(self) -> dict[str, Any]:
        """The content of an experiment file that depends on no other file."""
        data: dict[str, Any] = {"name": self.name}
        if self.description:
            data["description"] = self.description
        data[self.subject.key] = self.subject.written_out()
        data |= self.subject.options.model_dump(
            mode="json", exclude_defaults=True, exclude=CONVERSIONS
        )
        if self.factors:
            data["sweep"] = {name: list(levels) for name, levels in self.factors.items()}
        if self.search:
            data["search"] = self.search.written_out()
        if self.measures:
            data["measure"] = list(self.measures)
        if self.pictures:
            data["pictures"] = self.pictures.model_dump(mode="json")
        data |= {"trials": self.trials, "seed": self.seed, "quick": self.quick}
        if isinstance(self.collapse, CollapseLimits):
            data["collapse"] = self.collapse.model_dump(exclude_none=True)
        elif not self.subject.is_game:
            data["collapse"] = self.collapse
        data["rules"] = self.config.model_dump(mode="json")
        if self.ground_motion:
            data["ground_motion"] = self.ground_motion.written_out()
        if self.reading_warnings:
            data["reading_warnings"] = list(self.reading_warnings)
        return data

    def _config_with(self, changes: list[dict[str, Any]]) -> BlocksConfig:
        if not changes:
            return self.config
        layers = [self.config.model_dump(mode="json"), *changes]
        return config_from([Document(layer, "rules") for layer in layers])


def _with_the_rules_friction(structure: Structure) -> Structure:
    """Sweeping the friction would do nothing to pieces that kept their own."""
    pieces = []
    for piece, body in zip(structure.pieces, structure.bodies, strict=True):
        if piece.material:
            piece = replace(piece, material=None, mass_g=body.mass_g, restitution=body.restitution)
        pieces.append(replace(piece, friction=None, surface=None))
    return replace(structure, pieces=tuple(pieces))
