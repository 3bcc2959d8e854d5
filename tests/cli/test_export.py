import shutil

import av
import pytest
from PIL import Image, ImageChops, ImageStat

from game.desktop.viewer.movies import write_gif
from tests.cli.running import tabletop, tabletop_process
from tests.games import BOARD_GAMES, sample

SMALL = "--size 321x181"


def export(name, out, flags=""):
    ran = tabletop_process("replay", sample(name), "--export", out, SMALL, flags)
    assert (ran.status, ran.error) == (0, "")
    return out


@pytest.mark.parametrize("name", BOARD_GAMES)
def test_a_picture_of_any_position_is_rendered_with_no_display(name, tmp_path):
    with (
        Image.open(export(name, tmp_path / "last.png")) as last,
        Image.open(export(name, tmp_path / "new" / "first.PNG", "--at 0")) as first,
    ):
        assert last.size == first.size == (321, 181)
        assert min(ImageStat.Stat(last).stddev) > 15
        assert ImageChops.difference(first, last).getbbox()


def test_a_gif_and_an_mp4_of_a_range_last_equally_long(tmp_path):
    flags = "--from 4 --to 6 --speed 2"
    with Image.open(export("tummple", tmp_path / "clip.gif", flags)) as gif:
        lengths_ms = [gif.seek(n) or gif.info["duration"] for n in range(gif.n_frames)]
    with av.open(export("tummple", tmp_path / "clip.mp4", flags)) as mp4:
        frames = list(mp4.decode(video=0))

    assert len(lengths_ms) > 10
    assert (frames[0].width, frames[0].height) == (320, 180)
    assert sum(lengths_ms) / 1000 == pytest.approx(frames[-1].time, abs=0.4)


def test_a_gif_shows_each_frame_as_it_was_given(tmp_path):
    frames = [Image.new("RGB", (20, 20), "navy") for _ in range(4)]
    frames[2].paste("gold", (5, 5, 9, 9))
    write_gif(tmp_path / "film.gif", frames, frames_per_s=10)

    with Image.open(tmp_path / "film.gif") as gif:
        shown = [
            gif.seek(n) or (gif.convert("RGB").tobytes(), gif.info["duration"]) for n in range(3)
        ]
    assert shown == [(frames[n].tobytes(), ms) for n, ms in ((0, 200), (2, 100), (3, 100))]


@pytest.mark.parametrize(
    ("name", "flags", "message"),
    [
        ("x.png", "--at 9999", "there is no action 9999"),
        ("x.gif", "--from 5 --to 4", "no actions from 5 to 4"),
    ],
)
def test_a_range_outside_the_record_is_refused(tmp_path, name, flags, message):
    ran = tabletop("replay", sample("tummple"), "--export", tmp_path / name, flags)

    assert ran.status == 2
    assert message in ran.error
    assert not (tmp_path / name).exists()


def test_an_export_never_replaces_the_record(tmp_path):
    record = shutil.copy(sample("tummple"), tmp_path / "record.png")

    assert "never overwritten" in tabletop("replay", record, "--export", record).error


def test_without_the_video_extra_mp4_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)

    ran = tabletop("replay", sample("tummple"), "--export", tmp_path / "clip.mp4")

    assert ran.status == 2
    assert 'pip install ".[video]"' in ran.error
