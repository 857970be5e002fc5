"""A private folder for what is slow to derive from the package's own source: kernels and parses.

Nothing from a warehouse goes there.
"""

import hashlib
import json
import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def cache_folder() -> Path:
    """In the user's cache, else the temporary folder. Its files are run, so it must be private."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    for folder in Path(home, "tastedb"), Path(tempfile.gettempdir(), f"tastedb-{os.geteuid()}"):
        with suppress(OSError):
            if folder.is_absolute():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if _is_private(folder):
                    return folder
    return Path(_folder_of_this_process().name)


def _is_private(folder: Path) -> bool:
    status = folder.lstat()
    is_ours = stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid()
    return is_ours and not status.st_mode & 0o022 and os.access(folder, os.W_OK)


@cache
def _folder_of_this_process() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="tastedb-")


def remembered(parse: Callable[[str], Any], source: str) -> Any:
    """`parse(source)` as JSON, worked out once for each source and each version of `parse`."""
    path = cache_folder() / f"{digest(_version_of(parse), source)}.json"
    with suppress(OSError, ValueError):  # also a file that another process is still writing
        return json.loads(path.read_bytes())
    parsed = json.dumps(parse(source))
    with suppress(OSError):
        path.write_text(parsed, "ascii")
    return json.loads(parsed)


@cache
def _version_of(function: Callable[..., Any]) -> str:
    return digest(function.__name__, Path(function.__code__.co_filename).read_bytes())
