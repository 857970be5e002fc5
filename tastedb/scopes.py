"""The sets of items that can stand for a user."""

LIKED = ("liked_artists", "liked_albums", "liked_songs", "liked_items")
WINDOWS = tuple(f"streamed_artists_{window}" for window in ("day", "week", "month", "year"))
SCOPES = (*LIKED, "streamed_artists", "streamed_songs", *WINDOWS)

_EMBEDDED = ("liked_artists", "liked_items", "streamed_artists", *WINDOWS)
DEFAULT_SCOPES = {"representative": _EMBEDDED}
"""The families that take other scopes only on request."""
