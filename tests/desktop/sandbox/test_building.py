import json

import pytest

from game.blocks.pieces import Kind
from game.core.records.library import record_paths
from game.desktop.sandbox.reference import pages
from game.lab.structures import load_structure


@pytest.fixture
def sandbox(window):
    window.press("Play Sandbox")
    window.frames(5)
    return window.screen


def rest(window, sandbox):
    window.wait_until(
        lambda: window.screen is sandbox and sandbox.can_act and not sandbox.is_animating
    )
    window.frames(each_s=1)


def put(window, sandbox, tool, point):
    window.press(tool)
    window.click(*sandbox.scene.camera.project(point))
    rest(window, sandbox)
    return sandbox.state.pieces[-1]


def name_file(window, button, path):
    window.press(button)
    window.key("a", "control")
    window.type(str(path))
    window.key("enter")


def heights_mm(sandbox):
    return [round(piece.at_mm[2], 1) for piece in sandbox.state.pieces]


def test_opening_the_sandbox_and_reading_its_pages_leaves_no_record(window, sandbox):
    assert window.misplaced_texts() == []
    window.key("f1")
    for page in pages(sandbox.scene.config):
        window.press(page.title)
        assert window.misplaced_texts() == []
    window.key("escape")
    window.key("escape")
    window.press("Main menu")

    assert record_paths() == []


def test_every_piece_can_be_built_with_and_pulled_out_cleared_and_brought_back(window, sandbox):
    put(window, sandbox, "Base", (0, 0, 0))
    put(window, sandbox, "Small", (0, 0, 10))
    put(window, sandbox, "Wide", (0, 0, 35))
    put(window, sandbox, "White", (0, 0, 50))
    put(window, sandbox, "Yellow", (110, -60, 0))
    window.press("Fixed")
    post = put(window, sandbox, "Upright", (-120, -60, 0))
    built = sandbox.state

    assert [piece.kind for piece in built.pieces] == [
        *(Kind.BASE, Kind.BRICK, Kind.BRICK, Kind.WHITE, Kind.YELLOW, Kind.BRICK)
    ]
    assert heights_mm(sandbox) == [5, 22.5, 42.5, 50, 0, 37.5]
    assert (built.pieces[0].size_mm, post.fixed) == ((120, 50, 10), True)
    assert window.shows("6 pieces, 1 fixed")

    window.key("1")
    window.click(*sandbox.scene.camera.project((0, -32, 0)))
    assert window.shows("overlaps")
    assert sandbox.state == built

    put(window, sandbox, "Pull out", (0, -7.5, 20))
    assert [piece.id for piece in sandbox.state.pieces] == [0, 2, 3, 4, 5]
    assert heights_mm(sandbox)[1] == pytest.approx(17.5, abs=0.3)
    window.press("Clear")
    assert sandbox.state.pieces == ()
    window.press("Undo")
    window.press("Undo")
    assert sandbox.state == built

    window.app.go_home()
    assert len(record_paths()) == 1


def test_the_table_tilts_to_the_margin_that_the_overlay_shows_and_can_be_bumped(window, sandbox):
    for key in ("3", "arrow_up", "enter", "o"):
        window.key(key)
    window.wait_until(lambda: sandbox.scene.forces.stability)
    # An upright brick tips at atan(15 / 75), over its narrow side.
    assert window.shows("11.3°")
    window.press("The weakest way")
    assert sandbox.table.direction.value in (90, 270)

    sandbox.table.tilt.set(11)
    window.key("t")
    rest(window, sandbox)
    assert heights_mm(sandbox) == [37.5]

    sandbox.table.tilt.set(11.9)
    window.press("More tilt")
    window.press("Release")
    rest(window, sandbox)
    assert heights_mm(sandbox) == [pytest.approx(7.5, abs=0.3)]

    window.press("Undo")
    window.click(window.controls("Bump")[0].rect.right - 40, window.controls("Bump")[0].rect.y + 9)
    window.key("b")
    rest(window, sandbox)
    assert sandbox.manager.steps[-1].move.action.shove.bump_mm_s > 500
    assert heights_mm(sandbox)[0] < 13


def test_saving_asks_before_replacing_a_file_and_says_what_goes_wrong(window, sandbox, tmp_path):
    window.press("Load")
    window.press("too-far")
    rest(window, sandbox)
    held = sandbox.state
    assert window.shows("is held")
    window.key("enter")
    rest(window, sandbox)
    assert sandbox.state != held

    path = tmp_path / "mine.yaml"
    path.write_text("my notes", encoding="utf-8")
    name_file(window, "Save", tmp_path / "mine")
    assert window.shows("Replace this file?")
    window.key("enter")
    assert path.read_text(encoding="utf-8") == "my notes"
    window.key("enter")
    window.press("Replace")
    assert window.screen is sandbox
    for saved, piece in zip(load_structure(path).pieces, sandbox.state.pieces, strict=True):
        assert (saved.at_mm, saved.fixed) == (pytest.approx(piece.at_mm), piece.fixed)

    name_file(window, "Save", path / "x.yaml")
    assert window.shows("cannot be written")
    window.key("escape")
    name_file(window, "Save", record_paths()[0])
    window.press("Replace")
    assert window.shows("own record")


def test_loading_lets_one_pick_among_many_and_a_bad_file_changes_nothing(window, sandbox, tmp_path):
    far_mm = 9_000_000
    brick = {"kind": "brick", "at": [far_mm, -far_mm, 7.5]}
    many, bad = tmp_path / "many.jsonl", tmp_path / "bad.json"
    lines = (json.dumps({"name": f"number {n}", "pieces": [brick]}) for n in range(40))
    many.write_text("\n".join(lines), encoding="utf-8")
    bad.write_text(json.dumps({"pieces": [brick, brick]}), encoding="utf-8")

    name_file(window, "Load", many)
    window.wait_until(lambda: window.shows("40 structures"))
    assert window.misplaced_texts() == []
    window.key("page_down")
    window.press("number 20")
    rest(window, sandbox)
    top = put(window, sandbox, "Wide", (0, 0, 15))
    assert top.at_mm == pytest.approx((far_mm, -far_mm, 22.5), abs=4)

    before = sandbox.state
    name_file(window, "Load", bad)
    window.wait_until(lambda: window.shows("overlaps"))
    window.key("escape")
    assert (window.screen, sandbox.state) == (sandbox, before)


def test_a_load_that_was_cancelled_is_never_heard_from(window, sandbox):
    window.press("Load")
    # With no frame between them, so that the file is still being read.
    for label in ("counterweight", "Load", "Cancel"):
        window.controls(label)[-1].click()

    window.wait_until(lambda: not window.app.worker.is_busy)

    assert window.screen is sandbox
    assert not sandbox.state.pieces
