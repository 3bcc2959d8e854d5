import pytest

from game.core.errors import BadInput
from game.desktop.window.file_dialog import FileDialog


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files" / "Åk 7").mkdir(parents=True)
    for name in ("game-10.jsonl", "game-9.JSONL", "notes.txt", ".hidden.jsonl"):
        (tmp_path / "files" / "Åk 7" / name).touch()
    return tmp_path / "files"


def ask(window, start, name="", use=None):
    chosen = []
    use = use or chosen.append
    window.app.push(
        FileDialog(window.app, "A file", "Take", "tests", (".jsonl",), use, name, start)
    )
    window.frames(5)
    return chosen


def test_a_file_is_found_with_the_mouse_and_its_folder_is_remembered(window, folder):
    chosen = ask(window, folder)
    window.press("Åk 7")
    window.press("game-9.JSONL")
    assert chosen == [], "the second half of a double click picks nothing"
    assert [text for text in window.texts() if "." in text and "/" not in text][-2:] == [
        "game-9.JSONL",
        "game-10.jsonl",
    ]
    assert not window.controls("notes.txt")
    assert window.misplaced_texts() == []

    window.press("game-10.jsonl")
    window.press("Take")
    assert chosen == [folder / "Åk 7" / "game-10.jsonl"]

    ask(window, folder)
    window.press("Show all files")
    assert window.controls("notes.txt")
    window.press("Up")
    assert window.screen.folder == folder


def test_writing_adds_the_ending_makes_folders_and_asks_before_replacing(window, folder):
    chosen = ask(window, folder, "game.jsonl")
    window.press("New folder")
    window.type("slides")
    window.key("enter")
    window.type("v1.2")
    window.key("enter")
    assert chosen == [folder / "slides" / "v1.2.jsonl"]

    chosen = ask(window, folder, "game.jsonl")
    window.type(f'"{folder / "Åk 7" / "game-10"}"')
    window.key("enter")
    assert (chosen, window.shows("Replace this file?")) == ([], True)
    window.press("Replace")
    assert chosen == [folder / "Åk 7" / "game-10.jsonl"]


def test_a_file_that_is_refused_leaves_the_dialog_open_with_the_cause(window, folder):
    def refuse(path):
        raise BadInput("this will not do", path)

    ask(window, folder, use=refuse)
    window.key("enter")
    assert window.shows("choose a file")
    window.type("missing.jsonl")
    window.key("enter")

    assert window.shows("this will not do")
    assert isinstance(window.screen, FileDialog)
