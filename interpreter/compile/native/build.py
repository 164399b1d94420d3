"""Finds a C compiler, and builds source into a library that is cached by its content."""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ...base import shell
from ...base.folders import cache_folder, digest
from .toolchain import system_compiler

_FLAGS = ("-std=gnu11", "-shared", "-fPIC", "-fvisibility=hidden", "-w", "-g0")
_EXACT = ("-fwrapv", "-ffp-contract=off", "-fno-builtin")
_BIT_TRICKS = {"popcnt": "-mpopcnt", "bmi1": "-mbmi", "bmi2": "-mbmi2"}
_VECTORS = {"avx2": "-mavx2"}
ARITHMETIC = "/* Mostly arithmetic on arrays. */"  # a source that starts so is built for that
_SUFFIX = ".dll" if os.name == "nt" else ".so"
_LONG_SOURCE = 200_000  # characters; -O1 builds a third sooner, and plays about a tenth slower
_LIBRARIES_KEPT = 300
_LONGEST_BUILD = 600  # seconds


class BuildFailed(Exception):
    """Says why there is no library, as a sentence for the user."""


def _setting(name: str) -> list[str]:
    """The whole of it may be one path with spaces, as Windows users set it."""
    text = os.environ.get(name, "")
    try:
        return [text] if shutil.which(text) else shell.split(text)
    except ValueError:
        raise BuildFailed(f"The environment variable {name} has an unclosed quote.") from None


def cure() -> str:
    """What this user can do about a build that failed."""
    if os.environ.get("CC", "").strip():
        return "Correct or remove the environment variable CC, which chooses the compiler."
    if importlib.util.find_spec("ziglang"):
        return "Name a compiler that works in the environment variable CC."
    return f"To get a compiler, run: {shell.install_command('ziglang')}"


def compilers() -> list[list[str]]:
    """The commands to try, in order. If CC is set, it is the only one."""
    if chosen := _setting("CC"):
        return [chosen] if shutil.which(chosen[0]) else []
    found = [[path]] if (path := system_compiler()) else []
    if importlib.util.find_spec("ziglang"):
        found.append([sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline"])
    return found


@cache
def _processor_flags(with_vectors: bool = False) -> tuple[str, ...]:
    """Flags for this processor. They go into the cache key, so machines can share a cache."""
    with contextlib.suppress(OSError), open("/proc/cpuinfo", encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("flags"):
                wanted = _VECTORS if with_vectors else _BIT_TRICKS
                return tuple(flag for name, flag in wanted.items() if name in line.split())
    return ()


def _flags(source: str) -> list[str]:
    effort = "-O1" if len(source) > _LONG_SOURCE else "-O2"
    own = _setting("CFLAGS")
    if source.startswith(ARITHMETIC):
        return [*_FLAGS, "-O3", "-fno-math-errno", *_EXACT, *_processor_flags(True), *own]
    return [*_FLAGS, effort, *_EXACT, *_processor_flags(), *own]


@cache
def _temporary_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="rulewright-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _path(source: str) -> Path:
    folder = (cache_folder() or _temporary_folder()) / "native"
    folder.mkdir(mode=0o700, exist_ok=True)
    recipe = (sys.platform, platform.machine(), *platform.libc_ver(), os.environ.get("CC", ""))
    return folder / (digest("\n".join([*recipe, *_flags(source), source]).encode())[:40] + _SUFFIX)


def _open(path: Path) -> ctypes.CDLL | None:
    """Loading a damaged library can crash the process, so its checksum is tested first."""
    try:
        if path.with_suffix(".sum").read_bytes() != digest(path.read_bytes()).encode():
            return None
    except OSError:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return ctypes.CDLL(str(path))


@contextlib.contextmanager
def _build_lock(path: Path) -> Iterator[None]:
    """Workers that want the same library wait for one build. Without a lock they each build it."""
    with open(path.with_suffix(".sum"), "ab") as lock, contextlib.ExitStack() as leaving:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_EX)
                leaving.callback(fcntl.flock, lock, fcntl.LOCK_UN)  # a fork may share the file
        yield


def _compile(command: list[str], source: str, path: Path) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as folder:
        text, made = Path(folder, "game.c"), Path(folder, f"game{_SUFFIX}")
        text.write_text(source, encoding="utf-8")
        ran = subprocess.run(
            [*command, *_flags(source), text.name, "-o", made.name, "-lm"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_LONGEST_BUILD,
        )
        if ran.returncode:
            said = ran.stderr.decode(errors="replace").splitlines() or ["it gave no reason"]
            reason = next((line for line in said if "error" in line), said[0])
            raise BuildFailed(f"The C compiler failed ({reason.strip()[:200]}).")
        checksum = digest(made.read_bytes())
        made.replace(path)
        path.with_suffix(".sum").write_text(checksum, encoding="ascii")


def _prune(folder: Path) -> None:
    with contextlib.suppress(OSError):
        libraries = sorted(folder.glob(f"*{_SUFFIX}"), key=lambda path: -path.stat().st_mtime)
        for old in libraries[_LIBRARIES_KEPT:]:
            old.unlink()
            old.with_suffix(".sum").unlink(missing_ok=True)
        for draft in folder.glob("tmp*"):  # left by a process that ended during its build
            if draft.stat().st_mtime < time.time() - 2 * _LONGEST_BUILD:
                shutil.rmtree(draft)


def build(source: str) -> ctypes.CDLL:
    """Raises BuildFailed."""
    failure = BuildFailed("No C compiler was found.")
    try:
        path = _path(source)
        if library := _open(path):
            return library
        for command in compilers():
            with _build_lock(path):
                try:
                    if not _open(path):
                        _compile(command, source, path)
                except BuildFailed as error:
                    failure = error
                    continue
                if library := _open(path):
                    _prune(path.parent)
                    return library
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BuildFailed(f"Native code could not be built or loaded ({error}).") from None
    raise failure
