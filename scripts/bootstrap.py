"""Makes `.venv` ready, with the standard library alone. Old Pythons can at least read this file."""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
LEAST_PYTHON = (3, 11)

CONDA_ROUTE = """\
conda-forge has pybullet ready-built for Linux, macOS and Windows:

    conda create -n tabletop -c conda-forge python pip pybullet
    conda activate tabletop

Then run this command again, with `python` in place of `python3`."""


def venv_python() -> Path:
    return VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extras: tuple[str, ...] = ()) -> Path:
    """Gives the environment's Python. Stamps come last, so an interrupted run starts over."""
    stamps = [VENV / f"ready-{name}" for name in ("core", *extras)]
    if not _is_stamped(stamps[0]):
        _create()
    if not all(map(_is_stamped, stamps)):
        # An upgrade that is cut short may leave any package half there.
        stamps[0].unlink(missing_ok=True)
        _install(extras)
        for stamp in stamps:
            stamp.write_text(_fingerprint(), encoding="utf-8")
    return venv_python()


def run(command: list[str | Path], folder: Path | None = None) -> int:
    """Runs a command to its end. Ctrl-C reaches it too, and it decides what follows."""
    process = subprocess.Popen(command, cwd=folder)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue


def _fingerprint() -> str:
    """Changes with the dependencies, and when the folder is moved."""
    project = (ROOT / "pyproject.toml").read_bytes()
    return hashlib.sha256(project + os.fsencode(ROOT)).hexdigest()


def _is_stamped(stamp: Path) -> bool:
    is_there = stamp.is_file() and venv_python().exists()
    return is_there and stamp.read_text(encoding="utf-8") == _fingerprint()


def _succeeds(python: str | Path, code: str) -> bool:
    try:
        return (
            subprocess.run([python, "-c", code], capture_output=True, check=False).returncode == 0
        )
    except OSError:
        return False


def _base_python() -> tuple[str, bool]:
    """A Python that is new enough, and whether it has a pybullet that can be used as it is."""
    is_new_enough = f"import sys, venv; assert sys.version_info >= {LEAST_PYTHON}"
    # From inside a virtual environment, a new one sees only the packages of the Python beneath.
    has_own_pybullet = "import sys, pybullet; assert sys.prefix == sys.base_prefix"
    if _succeeds(sys.executable, f"{is_new_enough}; {has_own_pybullet}"):
        return sys.executable, True
    names = [sys.executable, "python3.13", "python3.12", "python3.11"]
    if sys.platform == "linux" and sys.version_info[:2] != LEAST_PYTHON:
        names.insert(0, "python3.11")  # The one Python for which pip has pybullet ready-built.
    for python in filter(None, map(shutil.which, names)):
        if _succeeds(python, is_new_enough):
            return python, False
    sys.exit(f"Bricks & Barrels needs Python 3.11 or newer.\n\n{CONDA_ROUTE}")


def _create() -> None:
    python, has_pybullet = _base_python()
    _say(f"Setting up {VENV}. This takes about a minute, the first time only.")
    shutil.rmtree(VENV, ignore_errors=True)
    sharing = ["--system-site-packages"] if has_pybullet else []
    _step(
        [python, "-m", "venv", *sharing, VENV],
        "The environment could not be made. On Debian or Ubuntu: sudo apt install python3-venv",
    )


def _install(extras: tuple[str, ...]) -> None:
    python = venv_python()
    has_wheel = (sys.platform, platform.machine()) == ("linux", "x86_64") and _succeeds(
        python, f"import sys; assert sys.version_info[:2] == {LEAST_PYTHON}"
    )
    if not has_wheel and not _succeeds(python, "import pybullet"):
        _say("pip may have to compile pybullet here. That needs a C++ compiler, and some minutes.")
    target = f".[{','.join(extras)}]" if extras else "."
    _step(
        [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target],
        f"The installation failed; pip's reason is above. If it is pybullet:\n\n{CONDA_ROUTE}",
    )


def _step(command: list[str | Path], advice: str) -> None:
    try:
        status = subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to start again.")
    if status:
        sys.exit(advice)


def _say(text: str) -> None:
    # Standard output belongs to the command that follows, which may print JSON.
    print(text, file=sys.stderr, flush=True)
