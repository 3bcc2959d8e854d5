import pytest

from game.catalog import find_game
from game.core.config import load_config, presets
from game.core.errors import BadInput


def test_the_users_rules_files_are_presets_of_the_game_that_they_are_about(user_home):
    (user_home / "rules").mkdir(parents=True)
    (user_home / "rules" / "Tiny.yml").write_text("bricks: {count: 3}", encoding="utf-8")
    (user_home / "rich.yaml").write_text("starting_cash: 60", encoding="utf-8")
    (user_home / "settings.yaml").write_text("volume: 1", encoding="utf-8")
    tummple, pipeline = find_game("tummple"), find_game("pipeline")

    assert {"tiny", "rich", "settings"} & presets(tummple).keys() == {"tiny"}
    assert {"tiny", "rich", "settings"} & presets(pipeline).keys() == {"rich"}
    assert load_config(tummple, ["TINY"]).bricks.count == 3


def test_a_misspelt_preset_gets_the_nearest_name():
    with pytest.raises(BadInput, match="Did you mean 'published'"):
        load_config(find_game("pipeline"), ["publsihed"])
