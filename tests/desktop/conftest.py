import shutil

import pytest

from tests.desktop.driver import Driver, virtual_screen


@pytest.fixture(scope="session")
def display_name():
    if not shutil.which("Xvfb"):
        pytest.skip("the window tests need Xvfb (on Debian: apt install xvfb)")
    with virtual_screen() as name:
        yield name


@pytest.fixture
def window(display_name, monkeypatch):
    """A real window that shows the menu."""
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    driver = Driver()
    yield driver
    driver.app.close()


def pytest_collection_modifyitems(items):
    for item in items:
        if "display_name" in item.fixturenames:
            item.add_marker(pytest.mark.window)
