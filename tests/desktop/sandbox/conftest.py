import pytest

from tests.desktop.sandbox.builder import Builder


@pytest.fixture
def builder(window):
    window.press("Play Sandbox")
    window.frames(5)
    return Builder(window)
