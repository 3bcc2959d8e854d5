"""Clicks and types at random over every screen."""

import random

import pytest

from game.catalog import GAME_NAMES, find_game
from game.core.records.library import record_paths
from game.core.records.verify import verify_record
from game.desktop.frontend.registry import start_game
from game.desktop.menu.main_menu import open_game
from game.desktop.viewer.screen import open_viewer
from tests.games import BOARD_GAMES, sample, setup_for

KEYS = [*"qewsadhjlmgor0123,.=-", "enter", "enter", "enter", "space", "tab", "escape", "backspace"]
KEYS += ["arrow_left", "arrow_right", "arrow_up", "arrow_down", "home", "end", "page_down", "f1"]
KEYS += ["wheel_up", "wheel_down"]
TEXTS = ["Zoë", "=1+1", "[red]x", "bot:", "名前", " ", "%s{0}", "x" * 120]
# These would end the test, or slow it to a crawl.
AVOIDED = {"Quit", "Full screen", "High", "Medium", "Auto", "0.5×"}


def act_at_random(window, generator):
    area = window.app.ui.window

    def somewhere():
        return generator.uniform(0, area.width - 4), generator.uniform(0, area.height - 4)

    controls = [c for c in window.app.ui.controls.all if c.label and c.label not in AVOIDED]
    kind = generator.choices(["control", "click", "key", "drag", "type"], [5, 6, 5, 1, 1])[0]
    if kind == "control" and controls:
        window.click(*generator.choice(controls).rect.centre)
    elif kind == "click":
        place = somewhere()
        under = window.app.ui.controls.at(*place)
        if not (under and under.label in AVOIDED):
            window.click(*place, generator.choice(["left", "left", "left", "right"]))
    elif kind == "key":
        focused = window.app.ui.controls.focused
        key = "tab" if focused and focused.label in AVOIDED else generator.choice(KEYS)
        window.key(key, *generator.choice([(), (), (), ("shift",), ("control",)]))
    elif kind == "drag":
        window.drag(somewhere(), somewhere(), generator.choice(["left", "middle", "right"]))
    else:
        window.type(generator.choice(TEXTS))


def starts(app):
    yield app.go_home
    for name in GAME_NAMES:
        yield lambda name=name: open_game(app, find_game(name))
    for name in BOARD_GAMES:
        yield lambda name=name: open_viewer(app, sample(name))
        for practice in (False, True):
            setup = setup_for(name, "Red,Blue,bot:easy", practice=practice)
            yield lambda setup=setup: start_game(app, setup)


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_crashes_and_every_record_verifies(window, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    generator, screens = random.Random(seed), set()

    for start in starts(window.app):
        window.app.go_home()
        start()
        window.frames()
        for _ in range(60):
            act_at_random(window, generator)
            screens.add(type(window.screen))
            assert not window.shows("could not be played")
    window.app.go_home()

    assert len(screens) > 8
    assert sum(verify_record(path, find_game).actions for path in record_paths()) > 10
