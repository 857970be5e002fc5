"""What a section says in place of results that it has no data for."""

import shlex

from tastedb.domain.levels import LEVELS
from tastedb.domain.scopes import Scope

NO_CROWD = (
    "This needs the likes or listens of at least five people. `tastedb load FILE` takes a table "
    "of users and items, and `tastedb report --user ID --out FILE.html` writes one "
    "person's page."
)
NO_LISTENERS = (
    "This needs the listens of at least five people. `tastedb load FILE` takes a table of users, "
    "times, artists and songs, or a streaming service's export."
)
NO_LISTENS = (
    "This needs listens with their times. `tastedb load FILE --user ID` takes a streaming "
    "service's export, or a table of times, artists and songs."
)
NO_COMPANY = "This needs other users. Load their likes or listens with `tastedb load FILE`."
NO_GENRES = (
    "This needs genres. `tastedb load FILE --as items` takes a table of artists, songs or other "
    "items with a genre column."
)
NOT_BUILT = (
    "This has not been built yet. Write the page again without `--no-refresh`, from a warehouse "
    "that you can write to."
)
SET_ZONE = (
    "If that is not their time zone, set it as in `tastedb set timezone Europe/Paris`, or give "
    "each user their own with `tastedb load FILE --as users`, from columns user_id and timezone."
)
NO_ATTRIBUTES = (
    "A cohort is the users who share a value of an attribute, such as a country. "
    "`tastedb load FILE --attribute COLUMN` stores one."
)


def no_common_genres(level: str) -> str:
    if level not in LEVELS:
        return f"This needs genres, which {level}s do not have."
    return f"{NO_GENRES} A genre is named here once five people share one of its items."


def no_values(feature: str, listens: str = "These listens") -> str:
    """For listens that name no artist, song, album or genre."""
    if feature in ("artist", "song"):
        return f"{listens} name no {feature}s."
    return (
        f"{listens} name no {feature}s. `tastedb load FILE --as items` adds them from a table "
        f"with the columns artist, song and {feature}."
    )


def not_embedded(scope: Scope) -> str:
    """For a scope whose representative fingerprints have not been built."""
    if scope.is_embedded_by_default:
        return NOT_BUILT
    return (
        f"For {scope.noun}s this is built only on request, since there are so many. Run "
        f"`tastedb refresh --scope {shlex.quote(scope.name)}`, then write this page again."
    )
