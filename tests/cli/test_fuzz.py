"""Damages each kind of file at random: the answer is a result or a clear refusal, nothing else."""

import json
import os
import random

import pytest

from game.core.files.load import read_document
from game.core.paths import data_path
from tests.cli.running import tabletop
from tests.games import SAMPLES

ROUNDS = int(os.environ.get("TABLETOP_FUZZ_ROUNDS", "40"))
SCRAPS = [
    *"{}[]:,&*!|>'\"#-\t\n ",
    "1e308",
    "-1",
    "0",
    "9" * 40,
    "null",
    "true",
    "\0",
    "é",
    "*a",
    "<<: ",
]
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    7,
    10**30,
    1e308,
    -0.5,
    "",
    "x",
    "S9",
    [],
    [0],
    [[]],
    {},
    {"a": 1},
]


def damaged_text(text, generator):
    for _ in range(generator.randint(1, 3)):
        start = generator.randrange(len(text))
        text = text[:start] + generator.choice(SCRAPS) + text[start + generator.randrange(4) :]
    return text


def damage_value(data, generator):
    key = generator.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if data[key] and isinstance(data[key], dict | list) and generator.random() < 0.9:
        damage_value(data[key], generator)
    elif generator.random() < 0.1:
        del data[key]
    else:
        data[key] = generator.choice(ODD_VALUES)


def assert_answered(ran, path, text):
    assert "unexpected " not in ran.error.partition(":")[2][:12], (ran.error, text[:3000])
    assert ran.status == 0 or str(path) in ran.error


def shipped_texts():
    configs = data_path("configs")
    paths = [configs / "tummple.yaml", configs / "pipeline.yaml", configs / "puzzles.yaml"]
    return [
        *paths,
        configs / "structures" / "showpiece.yaml",
        *sorted(configs.glob("experiments/*"))[:2],
    ]


@pytest.mark.parametrize("source", shipped_texts(), ids=lambda path: path.stem)
def test_a_damaged_yaml_file_is_read_or_refused(source, tmp_path):
    generator, path = random.Random(source.name), tmp_path / "file.yaml"
    lines = source.read_text(encoding="utf-8").splitlines()
    whole = "\n".join(line for line in lines if not line.lstrip().startswith("#"))
    refusals = 0
    for number in range(ROUNDS):
        if number % 2:
            text = damaged_text(whole, generator)
        else:
            data = read_document(source).data
            damage_value(data, generator)
            text = json.dumps(data)
        path.write_text(text, encoding="utf-8")
        ran = tabletop("check", path)
        assert_answered(ran, path, text)
        refusals += ran.status == 2
    assert refusals > ROUNDS / 4


@pytest.mark.parametrize("source", sorted(SAMPLES.iterdir()), ids=lambda path: path.stem)
def test_a_damaged_record_is_read_or_refused(source, tmp_path):
    generator, path = random.Random(source.name), tmp_path / "game.jsonl"
    whole = source.read_text(encoding="utf-8").splitlines()
    failures = 0
    for number in range(ROUNDS):
        lines = whole[: generator.randint(1, len(whole))]
        index = generator.randrange(max(0, len(lines) - 3), len(lines))
        if number % 4:
            data = json.loads(lines[index])
            damage_value(data, generator)
            lines[index] = json.dumps(data)
        else:
            lines[index] = damaged_text(lines[index], generator)
        path.write_text("\n".join(lines), encoding="utf-8")
        for command in ("check", "replay --verify"):
            ran = tabletop(command, path)
            assert_answered(ran, path, lines[index])
        failures += ran.status != 0
    assert failures > ROUNDS / 4
