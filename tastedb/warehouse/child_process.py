"""Child processes that cannot outlive their parent, however it ends."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence


def start_child(
    module: str, *arguments: object, env: Mapping[str, str] = {}, pass_fds: Sequence[int] = ()
) -> subprocess.Popen[str]:
    """Run a module, which is to end when `wait_for_parent` returns."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, **env, "PYTHONPATH": os.pathsep.join(sys.path)},
        pass_fds=pass_fds,
        start_new_session=True,  # Ctrl-C is for the parent, whose exit ends the child
    )


def wait_for_parent() -> None:
    """Wait until the parent closes this process's standard input, or dies."""
    os.read(sys.stdin.fileno(), 1)
