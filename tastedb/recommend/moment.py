"""A weekday and a time slot, as people type them."""

import re
from dataclasses import dataclass
from datetime import datetime, time

from tastedb.domain.errors import UsageError
from tastedb.domain.features import TIME_SLOTS, WEEKDAYS
from tastedb.domain.words import WEEKDAY_NAMES, hours


@dataclass(frozen=True)
class Moment:
    """None stands for any."""

    weekday: str | None
    time_slot: str | None

    @classmethod
    def parse(cls, weekday: str | None, time_slot: str | None) -> Moment:
        return cls(
            None if weekday is None else _weekday(weekday),
            None if time_slot is None else _time_slot(time_slot),
        )

    @classmethod
    def at(cls, local_time: datetime) -> Moment:
        return cls(WEEKDAYS[local_time.weekday()], _slot_of(local_time.time()))

    def __str__(self) -> str:
        days = f"{WEEKDAY_NAMES[self.weekday]}s" if self.weekday else "any day"
        return f"{days}, {hours(self.time_slot)}" if self.time_slot else days


def _weekday(typed: str) -> str:
    word = typed.strip().lower()
    for weekday, name in WEEKDAY_NAMES.items():
        if len(word) > 1 and f"{name.lower()}s".startswith(word):
            return weekday
    raise UsageError(f"There is no weekday {typed!r}. Choose from: {', '.join(WEEKDAYS)}.")


def _time_slot(typed: str) -> str:
    text = re.sub(r"\s", "", typed).replace("–", "-")
    if (slot := re.sub(r"\b0?(\d\d?)(:00)?", r"\1", text)) in TIME_SLOTS:
        return slot
    if clock := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", text):
        return _slot_of(time(int(clock[1]), int(clock[2])))
    raise UsageError(
        f"There is no time slot {typed!r}. Give a time such as 19:30, "
        f"or one of: {', '.join(TIME_SLOTS)}."
    )


def _slot_of(clock: time) -> str:
    """A slot is open at its start and closed at its end. The last one spans midnight."""
    for slot in TIME_SLOTS[:-1]:
        start, end = (time(int(hour)) for hour in slot.split("-"))
        if start < clock <= end:
            return slot
    return TIME_SLOTS[-1]
