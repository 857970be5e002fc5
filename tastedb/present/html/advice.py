"""What a section says in place of results that it has no data for."""

NO_CROWD = (
    "This needs the likes or listens of at least five people. `tastedb load FILE` takes a table "
    "of users and items, and `tastedb report --user ID` draws one person's page."
)
NO_LISTENERS = (
    "This needs the listens of at least five people. `tastedb load FILE` takes a table of users, "
    "times, artists and songs, or a streaming service's export."
)
NO_LISTENS = (
    "This needs listens with their times. `tastedb load FILE --user ID` takes a streaming "
    "service's export, or a table of times, artists and songs."
)
NO_COMPANY = "This needs a crowd. Load other people's likes or listens with `tastedb load FILE`."
NO_GENRES = (
    "This needs genres. `tastedb load FILE --as items` takes a table of artists or songs with a "
    "genre column."
)
NO_COMMON_GENRES = f"{NO_GENRES} A genre is named here once five people share one of its items."
NO_EMBEDDINGS = (
    "This needs people with items in common. Load more of them with `tastedb load FILE`. For songs "
    "or albums, ask for it with `tastedb refresh --scope liked_songs` or the like."
)
NOT_BUILT = "This has not been built yet. `tastedb report` without `--no-refresh` builds it."
NO_DETAILS = (
    "`tastedb load FILE --as items` adds albums and genres from a table of songs or artists."
)
