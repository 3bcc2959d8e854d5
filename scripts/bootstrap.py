"""Makes `.venv` ready, with the standard library alone. Old Pythons can at least read this file."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
# A Python with pybullet from conda-forge, where pip has none. `.venv` is then made from it.
FETCHED = ROOT / ".python"
LEAST_PYTHON = (3, 10)

_CARRY_ON = "Run the same command again to carry on from here."
_OFFLINE = f"The reason is above. The set-up needs the network, or your mirror of it. {_CARRY_ON}"
_NO_VENV = "The environment could not be made. On Debian or Ubuntu: sudo apt install python3-venv"
# pip has pybullet ready-built for this one Python alone.
_HAS_WHEELS = (
    "import ensurepip, platform, sys; "
    "assert (sys.version_info[:2], platform.machine(), platform.libc_ver()[0]) "
    "== ((3, 11), 'x86_64', 'glibc')"
)


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extras: tuple[str, ...] = ()) -> Path:
    """Gives the environment's Python. Each stage is stamped when done, and not done again."""
    python, place = python_in(VENV), str(ROOT)
    if not (_is_stamped(VENV / "made", place) and python.exists()):
        _create()
        (VENV / "made").write_text(place, encoding="utf-8")
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [VENV / f"ready-{name}" for name in ("core", *extras)]
    if not all(_is_stamped(stamp, project) for stamp in stamps):
        _say("Installing the game's libraries.")
        stamps[0].unlink(missing_ok=True)
        _pip(python, "--editable", f".[{','.join(extras)}]" if extras else ".")
        for stamp in stamps:
            stamp.write_text(project, encoding="utf-8")
    return python


def run(command: list[str | Path], folder: Path | None = None) -> int:
    """Runs a command to its end. Ctrl-C reaches it too, and it decides what follows."""
    process = subprocess.Popen(command, cwd=folder)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue


def _is_stamped(stamp: Path, text: str) -> bool:
    return stamp.is_file() and stamp.read_text(encoding="utf-8") == text


def _succeeds(python: str | Path, code: str) -> bool:
    try:
        # No pipes: under Wine, reading a failed check's output never ends.
        ran = subprocess.run([python, "-c", code], stderr=subprocess.DEVNULL, check=False)
    except OSError:
        return False
    return not ran.returncode


def _create() -> None:
    if sys.version_info < LEAST_PYTHON:
        sys.exit("Bricks & Barrels needs Python 3.10 or newer to set itself up.")
    if Path(sys.prefix).resolve() == VENV.resolve() and _succeeds(
        sys.executable, "import pybullet"
    ):
        return  # It is the one that runs this, so it must stay.
    _say(f"Setting up {VENV}. This takes a minute or two, the first time only.")
    # Not `sys.executable`, which may lie in the folder that is about to be cleared.
    own = getattr(sys, "_base_executable", sys.executable)
    for python in filter(None, (own, shutil.which("python3.11"))):
        if VENV not in Path(python).parents and _succeeds(python, _HAS_WHEELS):
            _step([python, "-m", "venv", "--clear", VENV], _NO_VENV)
            return
    _step([_fetched_python(own), "-m", "venv", "--clear", "--system-site-packages", VENV], _NO_VENV)


def _fetched_python(own: str) -> Path:
    prefix, tools = FETCHED / "conda-forge", FETCHED / "tools"
    if not _is_stamped(FETCHED / "made", str(ROOT)):
        _say("pip has no pybullet for this Python, so both are fetched from conda-forge.")
        _step([own, "-m", "venv", "--clear", tools], _NO_VENV)
        _pip(python_in(tools), "py-rattler>=0.30,<0.31", "pyyaml")
        # Its files name the folder that they are in, so a moved one is no use. Downloads are kept.
        shutil.rmtree(prefix, ignore_errors=True)
        fetch = Path(__file__).with_name("fetch_python.py")
        _step([python_in(tools), fetch, prefix, FETCHED / "downloads"], _OFFLINE)
        (FETCHED / "made").write_text(str(ROOT), encoding="utf-8")
        for spent in (tools, FETCHED / "downloads"):
            shutil.rmtree(spent, ignore_errors=True)
    return prefix / ("python.exe" if os.name == "nt" else "bin/python")


def _pip(python: Path, *arguments: str) -> None:
    flags = ["--disable-pip-version-check", "--prefer-binary"]
    flags += [] if sys.stderr.isatty() else ["--quiet"]
    _step([python, "-m", "pip", "install", *flags, *arguments], _OFFLINE)


def _step(command: list[str | Path], advice: str) -> None:
    try:
        status = subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode
    except KeyboardInterrupt:
        sys.exit(f"The set-up was interrupted. {_CARRY_ON}")
    if status:
        sys.exit(f"The set-up failed. {advice}")


def _say(text: str) -> None:
    # Standard output belongs to the command that follows, which may print JSON.
    print(text, file=sys.stderr, flush=True)
