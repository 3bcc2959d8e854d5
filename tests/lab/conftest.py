import pytest

from game.lab import report


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing takes far longer than the trials of a test."""
    for name in dir(report):
        if name.endswith("_figure"):
            monkeypatch.setattr(report, name, lambda *_: "")
