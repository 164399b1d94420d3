"""A private folder for results that are slow to make. Everything works without it."""

from __future__ import annotations

import contextlib
import hashlib
import os
from pathlib import Path


def cache_folder() -> Path | None:
    """The user's own cache folder, or None if there is none that only they can write to."""
    try:
        base = Path(os.environ.get("XDG_CACHE_HOME", ""))
        if not base.is_absolute():
            base = Path(os.environ.get("LOCALAPPDATA") or Path.home() / ".cache")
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
