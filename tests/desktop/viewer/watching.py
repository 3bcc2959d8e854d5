import shutil

from game.desktop.viewer.screen import open_viewer
from tests.games import sample


def watch(window, name, tmp_path, *instant):
    open_viewer(window.app, shutil.copy(sample(name), tmp_path / f"{name}.jsonl"), *instant)
    window.frames()
    return window.screen
