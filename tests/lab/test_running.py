import codecs
import csv
import errno
import html
import math
import re
import subprocess
import sys

import pytest

from game import lab
from game.catalog import find_game
from game.core.errors import BadInput, RunFailed
from game.core.files.csv_text import csv_line
from game.core.records.notes import read_notes
from game.core.records.reader import read_record
from game.lab.experiments import array_trials, trials
from game.lab.experiments.folders import Folder

FILES = ["experiment.yaml", "report.html", "results.csv", "summary.csv"]
LEDGE = {
    "name": "ledge",
    "structure": {"generator": "harmonic", "bricks": 2},
    "sweep": {"error_mm": [0, 2], "reach": [0.9, 1.1]},
    "trials": 20,
    "seed": 4,
    "quick": True,
}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def stop_after(count):
    def progress(done, total):
        if done >= count:
            raise KeyboardInterrupt

    return progress


def test_a_run_writes_a_row_for_each_trial_and_for_each_combination(tmp_path, no_charts):
    results = lab.run_experiment(LEDGE, tmp_path)
    assert list(contents(tmp_path)) == FILES
    rows = rows_of(tmp_path / "results.csv")
    keys = [(float(row["error_mm"]), float(row["reach"]), int(row["trial"])) for row in rows]
    assert keys == [(e, r, trial) for e in (0, 2) for r in (0.9, 1.1) for trial in range(20)]
    summary = rows_of(tmp_path / "summary.csv")
    assert list(summary[0].values())[:7] == ["0", "0.9", "20", "0", "0.0", "0.0", "0.793451"]
    assert list(summary[1].values())[:7] == ["0", "1.1", "20", "20", "1.0", "0.206549", "1.0"]
    collapses = sum(row["verdict"] == "falls" for row in rows[40:60])
    assert 0 < collapses == int(summary[2]["collapses"]) == results.summary[2]["collapses"] < 20


def test_equal_seeds_give_equal_files_for_any_number_of_workers_and_from_the_stored_file(tmp_path):
    lab.run_experiment(LEDGE | {"sweep": {"error_mm": [0, 2]}}, tmp_path / "alone")
    lab.run_experiment(tmp_path / "alone" / "experiment.yaml", tmp_path / "two", workers=2)
    assert contents(tmp_path / "alone") == contents(tmp_path / "two")


def test_the_stored_experiment_needs_no_other_file(tmp_path, no_charts):
    lab.save_structure(lab.load_structure("too-far"), tmp_path / "mine.yaml")
    lab.run_experiment({"structure": tmp_path / "mine.yaml", "trials": 1}, tmp_path / "first")
    (tmp_path / "mine.yaml").unlink()
    lab.run_experiment(tmp_path / "first" / "experiment.yaml", tmp_path / "second")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    assert rows_of(tmp_path / "second" / "results.csv")[0]["fell"] == "1 2 3"
    assert "pybullet" in (tmp_path / "first" / "experiment.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize("damage", [b"", b"2,0.9,1", b"\0\0\0\n2,0.9\n"])
def test_an_interrupted_run_carries_on_to_the_same_files(tmp_path, no_charts, damage):
    lab.run_experiment(LEDGE, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        lab.run_experiment(LEDGE, tmp_path / "stopped", progress=stop_after(30))
    assert list(contents(tmp_path / "stopped")) == ["experiment.yaml", "results-so-far.csv"]
    with (tmp_path / "stopped" / "results-so-far.csv").open("ab") as file:
        file.write(damage)
    counts = []
    lab.run_experiment(LEDGE, tmp_path / "stopped", progress=lambda done, _: counts.append(done))
    assert 30 <= counts[0] < counts[-1] == 80
    assert contents(tmp_path / "stopped") == contents(tmp_path / "whole")


def test_a_finished_run_is_not_run_again_and_edited_results_are_kept(tmp_path, no_charts):
    first = lab.run_experiment(LEDGE, tmp_path)
    assert lab.run_experiment(LEDGE, tmp_path, progress=stop_after(0)) == first
    edited = (tmp_path / "results.csv").read_bytes().replace(b",", b";")
    (tmp_path / "results.csv").write_bytes(edited)
    with pytest.raises(BadInput, match="not as the run left it"):
        lab.run_experiment(LEDGE, tmp_path)
    assert (tmp_path / "results.csv").read_bytes() == edited


@pytest.mark.parametrize(
    "change", [{"seed": 5}, {"trials": 21}, {"rules": "short"}, {"sweep": {"error_mm": [1]}}]
)
def test_a_folder_that_holds_a_different_experiment_is_refused(tmp_path, no_charts, change):
    lab.run_experiment(LEDGE, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(BadInput, match=f"a different experiment \\(see its {next(iter(change))}"):
        lab.run_experiment(LEDGE | change, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", FILES)
def test_a_users_own_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("structure: gate", encoding="utf-8")
    with pytest.raises(BadInput, match="choose another folder"):
        lab.run_experiment(LEDGE, tmp_path)
    assert contents(tmp_path) == {name: b"structure: gate"}


def test_two_runs_cannot_share_a_folder(tmp_path):
    with (
        Folder(tmp_path, lab.load_experiment(LEDGE)).claimed(),
        pytest.raises(BadInput, match="another run"),
    ):
        lab.run_experiment(LEDGE, tmp_path)


def test_failed_trials_are_listed_and_count_neither_way(tmp_path, no_charts, monkeypatch):
    monkeypatch.setattr(array_trials, "FEWEST_TRIALS", math.inf)  # So that each is run by itself.
    run = trials.Trial.run
    failure = trials.Finding(trials.Verdict.FAILED, note="=no\nluck")
    monkeypatch.setattr(trials.Trial, "run", lambda self: failure if self.seed % 2 else run(self))
    results = lab.run_experiment(
        LEDGE | {"sweep": {"error_mm": [1, 2], "reach": [0.9, 1.5]}}, tmp_path / "some"
    )
    always_falling = results.summary[3]
    assert 0 < always_falling["failed"] == 20 - always_falling["collapses"]
    assert (always_falling["trials"], always_falling["probability"]) == (20, 1)
    assert "of the trials failed" in results.warnings[0]
    notes = {row["note"] for row in rows_of(tmp_path / "some" / "results.csv")}
    assert notes == {"", "'=no luck"}

    monkeypatch.setattr(trials.Trial, "run", lambda self: failure)
    with pytest.raises(RunFailed, match="every trial failed"):
        lab.run_experiment(LEDGE, tmp_path / "all")
    assert {row["probability"] for row in rows_of(tmp_path / "all" / "summary.csv")} == {""}


def test_text_stays_text_in_a_csv_file_and_numbers_stay_numbers():
    assert csv_line(["\u202e=1\x1b[2J\x00"]) == "'=1 [2J\n"
    assert csv_line(["=1+1", "@a", "-x", "a,b", -1.5]) == "'=1+1,'@a,'-x,\"a,b\",-1.5\n"


def test_the_report_needs_no_network_keeps_names_as_text_and_names_a_collapse(tmp_path):
    name = "=<script>alert('$x^$')</script> {{ 7 * 7 }}"
    lab.run_experiment(LEDGE | {"name": name, "description": "\u202eevil\x07"}, tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "<p>evil</p>" in page
    assert html.unescape(re.search("<h1>(.*)</h1>", page)[1]) == name
    addresses = re.findall(r'(?:src|href)="([^",]*)', page)
    assert addresses == ["data:"] + ["data:image/svg+xml;base64"] * 8  # Each is shown, and saved.
    assert "Heat map" in page

    row = int(re.search(r"tabletop experiment \. --replay (\d+)", page)[1])
    assert rows_of(tmp_path / "results.csv")[row - 1]["verdict"] == "falls"
    lab.record_trial(tmp_path, row, tmp_path / "fall.jsonl")
    end = read_record(tmp_path / "fall.jsonl", find_game).steps[-1].after
    assert end.pieces[-1].at_mm[2] < 50
    origin, cells = read_notes(tmp_path / "fall.jsonl").trial, rows_of(tmp_path / "results.csv")
    assert (origin.experiment, origin.row) == (name, row)
    assert origin.factors == tuple(cells[row - 1].items())[:2]


def test_whole_games_are_summed_up_by_their_collapses(tmp_path, no_charts):
    plan = {"game": {"players": "bot:random,bot:random"}, "rules": {"bricks": {"count": 4}}}
    [summary] = lab.run_experiment(plan | {"trials": 3}, tmp_path).summary
    counts = [int(row["collapses"]) for row in rows_of(tmp_path / "results.csv")]
    assert summary["mean_collapses"] == pytest.approx(sum(counts) / 3, abs=1e-6)
    assert summary["collapses"] == sum(map(bool, counts)) > 0


def test_the_pieces_that_fall_most_are_counted_in_structures_of_one_size(tmp_path, no_charts):
    plan = {"structure": {"generator": "harmonic", "reach": 2}, "sweep": {"bricks": [1, 2]}}
    lab.run_experiment(plan | {"trials": 1}, tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Which pieces fall most with bricks = 2" in page
    assert "<td>2</td><td>brick</td><td>100.0%</td>" in page


@pytest.fixture
def no_locks(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)


def test_a_folder_with_no_locks_takes_one_run_and_refuses_a_second(tmp_path, no_charts, no_locks):
    with Folder(tmp_path, lab.load_experiment(LEDGE)).claimed():
        for _ in range(2):
            with pytest.raises(BadInput, match="another run"):
                lab.run_experiment(LEDGE, tmp_path)
    assert len(lab.run_experiment(LEDGE, tmp_path).summary) == 4
    assert list(contents(tmp_path)) == FILES


def test_a_folder_with_no_locks_is_carried_on_after_a_kill(tmp_path, no_charts, no_locks):
    dies = (
        "import filelock, os, sys; (m := filelock.SoftFileLock(sys.argv[1])).acquire(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", dies, tmp_path / ".running-process"], check=True)
    assert list(contents(tmp_path)) == [".running-process"]
    lab.run_experiment(LEDGE, tmp_path)
    assert list(contents(tmp_path)) == FILES


def test_a_run_stops_if_another_writes_rows_in_spite_of_the_lock(tmp_path, no_charts):
    def intrude(done, total):
        with (tmp_path / "results-so-far.csv").open("ab") as file:
            file.write(b"0,0.9,0,stands,,,,1\n")

    with pytest.raises(RunFailed, match="another run or program has changed this file"):
        lab.run_experiment(LEDGE, tmp_path, progress=intrude)
    lab.run_experiment(LEDGE, tmp_path)
    assert [int(row["row"]) for row in rows_of(tmp_path / "results.csv")] == list(range(1, 81))


def test_accents_get_the_mark_that_a_spreadsheet_needs(tmp_path, no_charts):
    rules = {"base": {"layouts": {"côte": {"along": 0, "across": 1}}}, "bricks": {"count": 1}}
    plan = {"name": "Tour élevée 🗼", "game": {}, "rules": rules, "sweep": {"layout": ["côte"]}}
    with pytest.raises(KeyboardInterrupt):
        lab.run_experiment(plan | {"trials": 2}, tmp_path, progress=stop_after(1))
    lab.run_experiment(plan | {"trials": 2}, tmp_path)
    for name, count in (("results.csv", 2), ("summary.csv", 1)):
        assert (tmp_path / name).read_bytes().startswith(codecs.BOM_UTF8 + b"layout,trial")
        assert [row["layout"] for row in rows_of(tmp_path / name)] == ["côte"] * count
        assert (tmp_path / name).read_bytes().count(b"layout") == 1
    stored = (tmp_path / "experiment.yaml").read_text(encoding="utf-8")
    assert ("Tour élevée 🗼" in stored, "\\" in stored) == (True, False)
