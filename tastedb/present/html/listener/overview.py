"""One listener's page."""

from tastedb.domain import settings
from tastedb.domain.words import counted, listing
from tastedb.present.dates import day
from tastedb.present.html.blocks import Page, Section
from tastedb.present.html.listener import company, months
from tastedb.present.html.listener.favourites import Favourites
from tastedb.present.html.listener.habits import Habits
from tastedb.present.html.listener.names import Names
from tastedb.present.html.listener.taste import Taste
from tastedb.recommend.subject import Subject
from tastedb.warehouse.records import Record

DISCRETION = (
    "This page is personal: what is on it can single this listener out. It names nobody else."
)


def page(subject: Subject) -> Page:
    names = Names(subject)
    favourites, habits = Favourites(subject, names), Habits(subject, names)
    taste = Taste(subject, names)
    suggestions = [taste.suggestions(), habits.playlist()]
    sections = [
        favourites.section(),
        months.section(subject, names),
        habits.routine(),
        *habits.concentration(),
        taste.section(),
        company.section(subject, names, taste.scope),
        Section("What to play", "Something new, and something for their busiest day.", suggestions),
    ]
    return Page(
        f"Listener {subject.user_id}",
        _intro(subject, favourites.totals.get(None)),
        sections,
        [*favourites.answers(), *habits.answers(), *taste.answers()],
        footnotes=[DISCRETION],
    )


def _intro(subject: Subject, heard: Record | None) -> str:
    parts = [
        counted(size, subject.scopes[name].title.removesuffix("s"))
        for name, size in subject.sizes.items()
        if subject.scopes[name].kind == "liked"
    ]
    cut = ""
    if heard:
        dates = [
            day(date) for date in dict.fromkeys([heard["first_day"], heard["last_day"]]) if date
        ]
        when = ("", " on {}", " from {} to {}")[len(dates)].format(*dates)
        parts.append(counted(heard["listens"], "listen") + when)
        if heard["listens"] == settings.read(subject.db)["last_listens"]:
            cut = " These are only their latest: `tastedb set last_listens all` brings in the rest."
    return f"{listing(parts) or 'No likes, and no plays that count as listens'}.{cut}"
