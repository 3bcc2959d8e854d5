"""The set-up that the README's two commands share. pip itself is run by `.ci/run`."""

import importlib.util
import subprocess
from pathlib import Path

import pytest


def script(name):
    path = Path(__file__).parents[1] / "scripts" / f"{name}.py"
    specification = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


@pytest.fixture
def bootstrap(tmp_path, monkeypatch):
    """The module, for a checkout in a path with spaces, with its steps noted and not run."""
    module = script("bootstrap")
    module.ROOT = tmp_path / "my games"
    module.VENV, module.FETCHED = module.ROOT / ".venv", module.ROOT / ".python"
    module.ROOT.mkdir()
    (module.ROOT / "pyproject.toml").write_text("one", encoding="utf-8")
    module.steps, module.has_wheels, module.status_of = [], True, lambda step: 0

    def run(command, **options):
        if command[1] == "-c":
            return subprocess.CompletedProcess(command, int(not module.has_wheels))
        step = Path(command[-1]).name or "."
        module.steps.append(step)
        if command[2] == "venv":
            module.python_in(command[-1]).parent.mkdir(parents=True, exist_ok=True)
            module.python_in(command[-1]).touch()
            module.made_by = command[0]
        return subprocess.CompletedProcess(command, module.status_of(step))

    monkeypatch.setattr(subprocess, "run", run)
    return module


def test_it_installs_once_and_adds_the_test_tools_only_when_they_are_wanted(bootstrap):
    for extras in ((), (), ("dev",), ("dev",), ()):
        bootstrap.prepare(extras)

    assert bootstrap.steps == [".venv", ".", ".[dev]"]


def test_an_interrupted_run_carries_on(bootstrap):
    def interrupt(step):
        if step == ".":
            raise KeyboardInterrupt

    bootstrap.status_of = interrupt
    with pytest.raises(SystemExit, match=r"interrupted\. Run the same command"):
        bootstrap.prepare()
    bootstrap.status_of = lambda step: 0
    bootstrap.prepare()

    assert bootstrap.steps == [".venv", ".", "."]


def test_changed_dependencies_are_installed_into_the_environment_that_is_there(bootstrap):
    bootstrap.prepare()
    (bootstrap.ROOT / "pyproject.toml").write_text("two", encoding="utf-8")
    bootstrap.prepare()

    assert bootstrap.steps == [".venv", ".", "."]


def test_the_environment_that_runs_the_script_is_never_cleared(bootstrap, monkeypatch):
    bootstrap.VENV.mkdir()
    monkeypatch.setattr("sys.prefix", str(bootstrap.VENV))

    bootstrap.prepare()

    assert bootstrap.steps == ["."]


def test_with_no_wheel_it_fetches_a_python_and_says_so_when_offline(bootstrap):
    bootstrap.has_wheels = False
    bootstrap.status_of = lambda step: step == "downloads"
    with pytest.raises(SystemExit, match="needs the network"):
        bootstrap.prepare()
    bootstrap.status_of = lambda step: 0
    bootstrap.prepare()

    assert bootstrap.steps[-3:] == ["downloads", ".venv", "."]
    assert bootstrap.FETCHED in bootstrap.made_by.parents


@pytest.mark.parametrize(
    "settings",
    [
        {"channel_alias": "https://mirror.example/cloud/"},
        {"custom_channels": {"conda-forge": "https://mirror.example/cloud"}},
        {"mirrored_channels": {"conda-forge": ["https://mirror.example/cloud/conda-forge"]}},
        {"channels": ["defaults", "https://mirror.example/cloud/conda-forge/"]},
    ],
)
def test_the_users_mirror_is_used(settings, monkeypatch):
    monkeypatch.delenv("CONDA_CHANNEL_ALIAS", raising=False)
    channel_of = script("fetch_python").channel_of

    assert channel_of(settings) == "https://mirror.example/cloud/conda-forge"
    assert channel_of({}) == "conda-forge"
