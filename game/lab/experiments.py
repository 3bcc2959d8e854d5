"""Experiment files. docs/lab.md describes the format."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from game.blocks.config import BlocksConfig
from game.core.chance import MAX_SEED
from game.core.errors import BadInput
from game.core.files.document import Document
from game.core.files.load import read_document
from game.core.files.models import Model, validate
from game.core.words import shortened
from game.lab.disturbing import check_disturbance
from game.lab.factors import Disturbance, Levels, levels_text, parse_sweep, rule_changes
from game.lab.files import find_file
from game.lab.generators import Generator
from game.lab.structures import Name, Structure, config_from, structure_data
from game.lab.subjects import Subject, WholeGames, parse_subject

MOST_TRIALS = 100_000_000
_REMEMBERED_SETUPS = 64


class ExperimentEntry(Model):
    name: Name | None = None
    description: Annotated[str, Field(max_length=10_000)] = ""
    structure: Any = None
    game: Any = None
    rules: Any = None
    sweep: Any = None
    trials: Annotated[int, Field(ge=1, le=MOST_TRIALS)] = 100
    seed: Annotated[int, Field(ge=-MAX_SEED, le=MAX_SEED)] = 0
    quick: bool = False
    # Of the libraries that made a folder's results. They are a note.
    versions: dict[str, str] | None = None


@dataclass(frozen=True)
class Setup:
    """All that the trials of one combination share."""

    config: BlocksConfig
    subject: Structure | Generator | WholeGames
    disturbance: Disturbance


@dataclass(frozen=True)
class Experiment:
    """Its trials are numbered from 0, by combination and then by trial, as results list them."""

    name: str
    description: str
    subject: Subject = field(repr=False)
    config: BlocksConfig = field(repr=False)
    factors: Mapping[str, tuple[Any, ...]]
    trials: int  # Of each combination.
    seed: int
    quick: bool
    _made: dict[str, tuple[BlocksConfig, Any]] = field(
        default_factory=dict, repr=False, compare=False
    )

    @property
    def combination_count(self) -> int:
        return math.prod(map(len, self.factors.values()))

    @property
    def trial_count(self) -> int:
        return self.combination_count * self.trials

    def levels(self, combination: int) -> dict[str, Any]:
        """The last factor changes fastest."""
        chosen = {}
        for name, levels in reversed(list(self.factors.items())):
            combination, place = divmod(combination, len(levels))
            chosen[name] = levels[place]
        return {name: chosen[name] for name in self.factors}

    def setup(self, levels: Levels) -> Setup:
        disturbing = {k: v for k, v in levels.items() if k in Disturbance.model_fields}
        others = {k: v for k, v in levels.items() if k not in disturbing}
        if (key := levels_text(others)) not in self._made:
            if len(self._made) >= _REMEMBERED_SETUPS:
                self._made.clear()
            config = self._config_with(rule_changes(others))
            parameters = {k: v for k, v in others.items() if k in self.subject.parameters}
            self._made[key] = config, self.subject.made(config, parameters)
        return Setup(*self._made[key], validate(Disturbance, Document(disturbing, "")))

    def written_out(self) -> dict[str, Any]:
        """As an experiment file that depends on no other."""
        data: dict[str, Any] = {"name": self.name}
        if self.description:
            data["description"] = self.description
        data[self.subject.key] = self.subject.written_out()
        if self.factors:
            data["sweep"] = {name: list(levels) for name, levels in self.factors.items()}
        data |= {"trials": self.trials, "seed": self.seed, "quick": self.quick}
        return data | {"rules": self.config.model_dump(mode="json")}

    def _config_with(self, changes: list[dict[str, Any]]) -> BlocksConfig:
        if not changes:
            return self.config
        layers = [self.config.model_dump(mode="json"), *changes]
        return config_from([Document(layer, "rules") for layer in layers])


def load_experiment(
    source: str | Path | Mapping[str, Any], trials: int | None = None, seed: int | None = None
) -> Experiment:
    """From a file, a ready-made experiment's name, or a mapping with a file's keys.

    Every combination is checked, so nothing that can be refused is left for a trial to find.
    """
    if isinstance(source, Mapping):
        document, folder, name = Document(_as_read(source), "experiment"), Path(), "experiment"
    else:
        path = find_file(source, "experiments")
        document, folder, name = read_document(path), path.parent, path.stem
    given = {key: value for key, value in (("trials", trials), ("seed", seed)) if value is not None}
    experiment = parse_experiment(document, folder, name, given)
    _check_combinations(experiment, document)
    return experiment


def parse_experiment(
    document: Document, folder: Path, default_name: str, overrides: Mapping[str, int]
) -> Experiment:
    entry = validate(ExperimentEntry, document)
    if overrides:
        entry = validate(ExperimentEntry, document, Document(dict(overrides), "the options"))
    subject = parse_subject(document, folder)
    has_sweep = "sweep" in entry.model_fields_set
    experiment = Experiment(
        name=entry.name or default_name,
        description=entry.description,
        subject=subject,
        config=_config(document, folder) if entry.rules else config_from([]),
        factors=parse_sweep(document, subject.factors) if has_sweep else {},
        trials=entry.trials,
        seed=entry.seed,
        quick=entry.quick,
    )
    if experiment.trial_count > MOST_TRIALS:
        cause = f"that makes {experiment.trial_count:,} trials, and the limit is {MOST_TRIALS:,}"
        raise document.error(("trials",), cause)
    return experiment


def _as_read(value: Any) -> Any:
    """A notebook's tuples, ranges, arrays and paths, as a file would give them."""
    if isinstance(value, Mapping):
        return {str(key): _as_read(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [_as_read(inner) for inner in value]
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, Structure):
        return structure_data(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _config(document: Document, folder: Path) -> BlocksConfig:
    rules = document.part("rules")
    parts = map(rules.part, range(len(rules.data))) if isinstance(rules.data, list) else [rules]
    try:
        return config_from([_rules_layer(part, folder) for part in parts])
    except BadInput as refusal:
        if refusal.source == "--rules":
            raise document.error(("rules",), refusal.cause) from None
        raise


def _rules_layer(part: Document, folder: Path) -> str | Path | Document:
    """Changes written in place, a file beside the experiment, or a preset's name."""
    if not isinstance(part.data, str):
        return part
    return folder / part.data if Path(part.data).suffix else part.data


def _check_combinations(experiment: Experiment, document: Document) -> None:
    experiment.setup({})
    for combination in range(experiment.combination_count):
        levels = experiment.levels(combination)
        if cause := _objection(experiment, levels):
            # Blame one factor, if it is wrong by itself.
            alone = (name for name in levels if _objection(experiment, {name: levels[name]}))
            blamed = {name: levels[name] for name in list(alone)[:1]} or levels
            place = ("sweep", *blamed) if len(blamed) == 1 else ("sweep",)
            raise document.error(place, f"with {shortened(levels_text(blamed), 200)}: {cause}")


def _objection(experiment: Experiment, levels: Levels) -> str:
    try:
        setup = experiment.setup(levels)
        subject = setup.subject
        if isinstance(subject, Generator):
            subject = subject.structure(setup.config, random.Random(0))
        if isinstance(subject, Structure):
            check_disturbance(subject, setup.disturbance)
    except BadInput as refusal:
        return refusal.cause
    return ""
