"""The set-up that the README's two commands share. pip itself is run by `.ci/run`."""

import importlib.util
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def bootstrap(tmp_path, monkeypatch):
    """The module, for a checkout in a path with spaces, with its steps noted and not run."""
    path = Path(__file__).parents[1] / "scripts" / "bootstrap.py"
    specification = importlib.util.spec_from_file_location("bootstrap", path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    module.ROOT = tmp_path / "my games"
    module.VENV = module.ROOT / ".venv"
    module.ROOT.mkdir()
    (module.ROOT / "pyproject.toml").write_text("one", encoding="utf-8")
    module.steps, module.pip = [], lambda: 0

    def run(command, **options):
        if command[1] == "-c":
            return subprocess.CompletedProcess(command, int("pybullet" in command[2]))
        module.steps.append("venv" if command[2] == "venv" else command[-1])
        module.venv_python().parent.mkdir(parents=True, exist_ok=True)
        module.venv_python().touch()
        return subprocess.CompletedProcess(command, module.pip() if command[2] == "pip" else 0)

    monkeypatch.setattr(subprocess, "run", run)
    return module


def test_it_installs_once_and_adds_the_test_tools_only_when_they_are_wanted(bootstrap):
    for extras in ((), (), ("dev",), ("dev",), ()):
        bootstrap.prepare(extras)

    assert bootstrap.steps == ["venv", ".", ".[dev]"]


def test_an_interrupted_run_starts_over(bootstrap):
    def interrupt():
        raise KeyboardInterrupt

    bootstrap.pip = interrupt
    with pytest.raises(SystemExit, match="Run the same command"):
        bootstrap.prepare()
    bootstrap.pip = lambda: 0
    bootstrap.prepare()

    assert bootstrap.steps == ["venv", ".", "venv", "."]


def test_changed_dependencies_are_installed(bootstrap):
    bootstrap.prepare()
    (bootstrap.ROOT / "pyproject.toml").write_text("two", encoding="utf-8")
    bootstrap.prepare()

    assert bootstrap.steps.count(".") == 2


def test_it_warns_before_compiling_and_gives_the_conda_route_on_failure(
    bootstrap, monkeypatch, capsys
):
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    bootstrap.pip = lambda: 1

    with pytest.raises(SystemExit, match="conda create"):
        bootstrap.prepare()
    assert "compile pybullet" in capsys.readouterr().err
