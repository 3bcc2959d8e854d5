import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from game.core.paths import HOME_VARIABLE
from physics.statics import forget_proofs

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A run that was started in the background ignores Ctrl-C, and so would each command that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def user_home(tmp_path, monkeypatch):
    """Keeps every test away from the real user's records and settings."""
    home = tmp_path / "home"
    monkeypatch.setenv(HOME_VARIABLE, str(home))
    return home


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Whatever a test clicks, nothing listens or looks for games beyond this machine."""
    monkeypatch.setenv("TABLETOP_LISTEN", "127.0.0.1")
    monkeypatch.setenv("TABLETOP_DISCOVERY", "off")


@pytest.fixture(autouse=True)
def no_earlier_proofs():
    """A test that replaces or watches the solver neither meets nor leaves a kept proof."""
    forget_proofs()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TABLETOP_FORBID_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipping is forbidden in this run: {report.longrepr}"
    return report
