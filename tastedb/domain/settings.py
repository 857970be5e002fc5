"""The settings that live in a warehouse: their meaning, defaults and allowed values."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.domain.zones import named_zone

AUTO, ALL = "auto", "all"


@dataclass(frozen=True)
class Kind:
    """The values that a setting takes. `parse` gives None, or raises ValueError, for others."""

    description: str
    sql_type: str
    parse: Callable[[str], Any]


def whole(least: int, most: int) -> Kind:
    return Kind(
        f"a whole number from {least} to {most}",
        "BIGINT",
        lambda text: int(text) if least <= int(text) <= most else None,
    )


def one_of(*words: str) -> Kind:
    return Kind(
        " or ".join(words), "VARCHAR", lambda text: text.lower() if text.lower() in words else None
    )


SIZE = re.compile(r"(\d+(?:\.\d+)?) ?([MGT])(I?)B", re.IGNORECASE)


def in_bytes(size: str) -> float:
    """0 for what is no size."""
    if not (found := SIZE.fullmatch(size)):
        return 0
    return float(found[1]) * (1024 if found[3] else 1000) ** (2 + "MGT".index(found[2].upper()))


def _memory(text: str) -> str | None:
    is_allowed = 1e8 <= in_bytes(text) <= 1e15
    return text.upper().replace(" ", "").replace("I", "i") if is_allowed else None


FLAG = Kind("true or false", "BOOLEAN", lambda t: {"true": True, "false": False}.get(t.lower()))
ZONE = Kind("a named time zone, such as Europe/Paris", "VARCHAR", named_zone)
DAY = Kind("a date, such as 2024-03-31", "DATE", date.fromisoformat)
MEMORY = Kind("a size from 100MB to 1000TB, such as 4GB", "VARCHAR", _memory)


@dataclass(frozen=True)
class Setting:
    default: str
    kind: Kind
    meaning: str
    shapes_results: bool = True

    @property
    def blank(self) -> str | None:
        """The word for leaving it unset, if it may be."""
        return self.default if self.default in (AUTO, ALL) else None

    def spell(self, value: Any) -> str:
        """The inverse of `parse`."""
        if value is None:
            return self.blank or AUTO
        return str(value).lower() if isinstance(value, bool) else str(value)


SETTINGS = {
    "seed": Setting("0", whole(0, 2**32 - 1), "Seeds every random draw but pseudonyms."),
    "bins": Setting("6", whole(1, 1000), "Popularity bins, each with about equal likes."),
    "timezone": Setting("UTC", ZONE, "Local time of users who have no zone of their own."),
    "min_play_seconds": Setting("30", whole(0, 86400), "A shorter play is no listen."),
    "as_of": Setting(AUTO, DAY, "Last day of the streamed windows; auto is the latest listen."),
    "minsup": Setting("3", whole(1, 10**6), "Days on which a frequent sequence must occur."),
    "sequence_mode": Setting(
        "contiguous", one_of("contiguous", "gapped"), "Whether a sequence may skip listens."
    ),
    "last_listens": Setting(
        ALL, whole(1, 10**9), "Profiles use only each user's latest listens, this many."
    ),
    "segments": Setting(AUTO, whole(1, 30), "Segments of listeners; auto is the SSE curve's knee."),
    "min_fans": Setting("2", whole(1, 10**9), "Fans that an item needs to get an embedding."),
    "dimensions": Setting("128", whole(1, 1024), "Length of an embedding."),
    "normalize": Setting("true", FLAG, "Whether embeddings are scaled to unit length."),
    "neighbors": Setting("150", whole(1, 1000), "Nearest items kept for each item."),
    "kmedoids_engine": Setting(
        "tastedb", one_of("tastedb", "scikit-learn-extra"), "What finds the medoids."
    ),
    "threads": Setting(AUTO, whole(1, 1024), "Threads to work on; auto is one per core.", False),
    "memory": Setting(
        AUTO,
        MEMORY,
        "Memory for a command, kept to within a quarter; auto goes by the machine.",
        False,
    ),
}


def known_key(typed: str) -> str:
    if (key := typed.strip().lower().replace("-", "_")) not in SETTINGS:
        raise UsageError(f"There is no setting {typed!r}. The settings are: {', '.join(SETTINGS)}.")
    return key


def parse(key: str, text: str) -> Any:
    """The value that `text` stands for; None for `auto` or `all`."""
    setting = SETTINGS[key]
    if text.lower() == setting.blank:
        return None
    try:
        value = setting.kind.parse(text)
    except ValueError:
        value = None
    if value is None:
        or_blank = f", or {setting.blank}" if setting.blank else ""
        raise UsageError(f"{key} takes {setting.kind.description}{or_blank}, not {text!r}.")
    return value


def read(db: DuckDBPyConnection | None) -> dict[str, Any]:
    """Every setting's value in a warehouse, or without one the defaults."""
    stored = dict(db.sql("SELECT key, value FROM tastedb_raw.settings").fetchall()) if db else {}
    if not _memory(stored.get("memory", "")):  # 0.1.0 stored sizes that DuckDB refuses
        stored.pop("memory", None)
    return {key: parse(key, stored.get(key, setting.default)) for key, setting in SETTINGS.items()}
