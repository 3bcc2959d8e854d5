"""The collapse lab: structures, their verdicts, and experiments on them. See docs/lab.md."""

from game.lab.experiments import Experiment, load_experiment
from game.lab.generators import generate
from game.lab.judging import Judgement, judge
from game.lab.running import Results, record_trial, run_experiment
from game.lab.structures import (
    Structure,
    build_structure,
    load_structure,
    load_structures,
    save_structure,
    structure_of_position,
)

__all__ = [
    "Experiment",
    "Judgement",
    "Results",
    "Structure",
    "build_structure",
    "generate",
    "judge",
    "load_experiment",
    "load_structure",
    "load_structures",
    "record_trial",
    "run_experiment",
    "save_structure",
    "structure_of_position",
]
