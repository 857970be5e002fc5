"""Refreshing under Prefect."""

from collections.abc import Iterable

from tastedb.api.base import Base, listed
from tastedb.pipeline.refresh import Refresh, Refreshed


class Orchestration(Base):
    def refresh_with_prefect(
        self, only: str | Iterable[str] | None = None, scopes: str | Iterable[str] | None = None
    ) -> Refreshed:
        """`refresh` as a Prefect flow, on the configured server or else on a temporary one."""
        only, scopes = listed(only), listed(scopes)
        # A wrong request is refused before the wait for Prefect.
        Refresh(only, scopes)
        self.store.read().close()

        from tastedb.flows.refresh import refresh
        from tastedb.flows.server import prefect_server

        with prefect_server():
            return refresh(str(self.path), only, scopes)
