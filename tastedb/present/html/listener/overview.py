"""One listener's page."""

from tastedb.domain.words import counted, listing
from tastedb.present.html.blocks import Page, Section
from tastedb.present.html.listener import company, months
from tastedb.present.html.listener.habits import Habits
from tastedb.present.html.listener.taste import Taste
from tastedb.recommend.subject import Subject

DISCRETION = (
    "This page is personal: what is on it can single this listener out. It names nobody else."
)


def page(subject: Subject) -> Page:
    taste, habits = Taste(subject), Habits(subject)
    cards = [taste.suggestions(), habits.playlist()]
    sections = [
        taste.section(),
        habits.favourites(),
        habits.routine(),
        months.section(subject),
        company.section(
            subject, taste.known[taste.scope] if taste.scope and taste.has_company else None
        ),
        Section("What to play", "Something new, and something for their busiest time.", cards),
    ]
    answers = [*taste.answers(), *habits.answers()]
    return Page(
        f"Listener {subject.user_id}", _totals(subject), sections, answers, footnotes=[DISCRETION]
    )


def _totals(subject: Subject) -> str:
    parts = [
        counted(size, scope.title.removesuffix("s"))
        for name, scope in subject.scopes.items()
        if scope.kind == "liked" and (size := subject.sizes.get(name))
    ]
    for heard in subject.own("profiles"):
        dates = f" from {heard['first_day']} to {heard['last_day']}" if heard["days"] else ""
        parts.append(counted(heard["listens"], "listen") + dates)
    return f"{listing(parts) or 'No likes, and no plays that count as listens'}."
