"""Recommendations and playlists."""

from tastedb.api.base import Base, log
from tastedb.domain.errors import UsageError
from tastedb.recommend import items, playlist
from tastedb.recommend.moment import Moment
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import Record

MOST_ROWS = 10_000


class Recommending(Base):
    def recommend(self, user: str | int, limit: int = 20, scope: str | None = None) -> list[Record]:
        """Items that are new to a user, best first, each with its `reason`."""
        with self._reading() as db:
            subject = Subject(db, user)
            scope = items.chosen_scope(subject, scope)
            rows = items.recommend(subject, scope, _in_range(limit))
            if items.is_behind(subject, scope):
                log.warning("Behind the loaded facts: representative. Run `tastedb refresh`.")
            return rows

    def playlist(
        self,
        user: str | int,
        weekday: str | None = None,
        time_slot: str | None = None,
        limit: int = 20,
    ) -> list[Record]:
        """A user's own songs for a weekday, a time slot or both; with neither, for now.

        A time slot is its name, such as `18-22`, or any time in it, such as `19:30`.
        """
        moment, limit = Moment.parse(weekday, time_slot), _in_range(limit)
        with self._reading(warn_if_behind="profiles") as db:
            subject = Subject(db, user)
            is_now = moment == Moment(None, None)
            return playlist.playlist(subject, playlist.now(subject) if is_now else moment, limit)


def _in_range(limit: int) -> int:
    if not 1 <= limit <= MOST_ROWS:
        raise UsageError(f"The limit is a number from 1 to {MOST_ROWS:,}, not {limit}.")
    return int(limit)
