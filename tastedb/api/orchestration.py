"""Refreshing under Prefect."""

import os
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from tastedb.api.base import Base, listed
from tastedb.domain.errors import TasteError, UsageError
from tastedb.pipeline.refresh import Refresh, Refreshed


class Orchestration(Base):
    def refresh_with_prefect(
        self,
        only: str | Iterable[str] | None = None,
        scopes: str | Iterable[str] | None = None,
        dask: str | None = None,
        scratch: str | os.PathLike[str] | None = None,
    ) -> Refreshed:
        """`refresh` as a Prefect flow, on the configured server or else on a temporary one.

        With `dask`, the address of a scheduler, its workers do the per-user work. They must see
        the folder `scratch` at the same path.
        """
        only, scopes = listed(only), listed(scopes)
        # A wrong request is refused before the wait for Prefect.
        Refresh(only, scopes).check(self.store)
        self.store.read().close()
        folder = _scratch_folder(dask, scratch)

        from tastedb.flows.refresh import refresh
        from tastedb.flows.server import prefect_server

        if dask:
            from tastedb.flows.dask import task_runner

            refresh = refresh.with_options(task_runner=task_runner(dask))
        with prefect_server():
            return refresh(str(self.path), only, scopes, folder)


def _scratch_folder(dask: str | None, scratch: str | os.PathLike[str] | None) -> str | None:
    if bool(dask) != bool(scratch):
        raise UsageError("--dask and --scratch go together.")
    if not scratch:
        return None
    if not find_spec("prefect_dask"):
        raise TasteError("--dask needs the extra `dask`. In the project: pip install '.[dask]'")
    if not (folder := Path(scratch).expanduser().absolute()).is_dir():
        raise UsageError(f"{folder} is no folder. Make one that the workers see at the same path.")
    return str(folder)
