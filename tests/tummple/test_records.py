import json

import pytest

from game.catalog import find_game
from game.core.host import Host
from game.core.records.recorded_game import RecordedGame
from game.core.records.verify import WrongLine, verify_record
from tests.tummple.table import game_between


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "game.jsonl"
    setup = game_between("bot:random,bot:random", 1, bricks={"count": 10}).setup
    with RecordedGame.begin(setup, path) as game:
        Host(game.manager).play_on()
    return path, game.manager.result


def event(entry, name):
    return next((each for each in entry.get("events", ()) if each["type"] == name), {})


def spare_the_player(entry):
    event(entry, "taken")["bricks"].pop()


def spare_the_player_in_the_outcome_too(entry):
    spared = event(entry, "taken")["bricks"].pop()
    for stage in entry["outcome"]["stages"]:
        stage["off"] = [piece_id for piece_id in stage["off"] if piece_id != spared]


def change_a_score(entry):
    event(entry, "ended")["scores"][0] += 1


def change_the_die(entry):
    entry["outcome"]["throws"][-1]["side"] ^= 1


def test_an_honest_record_is_verified(recorded):
    path, result = recorded
    assert verify_record(path, find_game).result == result


@pytest.mark.parametrize(
    ("name", "field", "doctor"),
    [
        ("taken", "bricks", spare_the_player),
        ("taken", "bricks", spare_the_player_in_the_outcome_too),
        ("ended", "scores", change_a_score),
        ("rolled", "face", change_the_die),
    ],
)
def test_verifying_names_the_doctored_line(recorded, tmp_path, name, field, doctor):
    entries = [json.loads(line) for line in recorded[0].read_text(encoding="utf-8").splitlines()]
    index = next(i for i, entry in enumerate(entries) if event(entry, name).get(field))
    doctor(entries[index])
    path = tmp_path / "doctored.jsonl"
    path.write_text("".join(json.dumps(entry) + "\n" for entry in entries), encoding="utf-8")
    with pytest.raises(WrongLine) as wrong:
        verify_record(path, find_game)
    assert wrong.value.line == index + 1
