"""Per-user folders: for saved games, and a cache for results that are slow to make."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from pathlib import Path

import platformdirs


def user_data_folder() -> Path:
    """Where the user's own files go. These two variables are honoured on every system."""
    chosen = os.environ.get("XDG_DATA_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(chosen or platformdirs.user_data_dir(), "rulewright")


def cache_folder() -> Path | None:
    """None unless only this user can write to it, since native code is loaded from there."""
    try:
        base = Path(os.environ.get("XDG_CACHE_HOME", ""))
        if not base.is_absolute():
            base = Path(os.environ.get("LOCALAPPDATA") or platformdirs.user_cache_dir())
        folder = base / "rulewright"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.name == "posix":
            status = folder.lstat()
            if folder.is_symlink() or status.st_uid != os.getuid():
                return None
            if status.st_mode & 0o077:
                folder.chmod(0o700)
    except (OSError, RuntimeError):
        return None
    return folder


def digest(data: bytes) -> str:
    """The SHA-256 of `data`, in hexadecimal."""
    return hashlib.sha256(data).hexdigest()


def read_cached(name: str) -> bytes | None:
    """What `write_cached` stored, unless it is missing or damaged."""
    folder = cache_folder()
    if folder is None:
        return None
    try:
        checksum, _, data = (folder / name).read_bytes().partition(b"\n")
    except OSError:
        return None
    return data if checksum == digest(data).encode() else None


def write_cached(name: str, data: bytes) -> None:
    """Stores `data` with its checksum, whole or not at all. Failure is silent."""
    folder = cache_folder()
    if folder is None:
        return
    draft = folder / f"{name}.{os.urandom(6).hex()}.part"
    try:
        draft.write_bytes(digest(data).encode() + b"\n" + data)
        draft.replace(folder / name)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()


def has_passed(facts: object) -> bool:
    """Whether `note_passed` was lately given the same JSON data."""
    name, mark = _pass_mark(facts)
    return read_cached(name) == mark


def note_passed(facts: object) -> None:
    """Remembers that data fits its schema, since jsonschema is slow to import."""
    write_cached(*_pass_mark(facts))


def _pass_mark(facts: object) -> tuple[str, bytes]:
    mark = digest(json.dumps(facts).encode())
    return f"passed-{mark[:2]}", mark.encode()  # so there are at most 256 such files
