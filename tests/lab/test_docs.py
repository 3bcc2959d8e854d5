import doctest
import re
from pathlib import Path

import pytest

from game import lab
from game.lab import report

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["lab.md", "physics.md", "studies.md"])
def test_the_python_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(report, "report_html", lambda *_: "")
    results = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert results.attempted > 5
    assert results.failed == 0


def test_the_example_files_are_valid(tmp_path):
    page = (DOCS / "lab.md").read_text(encoding="utf-8")
    paths = (tmp_path / "structure.yaml", tmp_path / "experiment.yaml")
    for path, text in zip(paths, re.findall(r"```yaml\n(.*?)```", page, re.DOTALL), strict=True):
        path.write_text(text, encoding="utf-8")
    assert lab.judge(lab.load_structure(paths[0])).verdict == "stands"
    assert lab.load_experiment(paths[1]).trial_count == 2400
