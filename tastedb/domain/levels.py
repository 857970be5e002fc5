"""The kinds of thing that can be liked or played."""

LEVELS = ("artist", "album", "song", "item")
"""`item` is anything that is not music, such as a film. In SQL they are `tastedb_core.level`."""

FINEST_FIRST = ("song", "item", "album", "artist")
"""A row that names several levels is about the first of these."""

CATALOGUE_LEVELS = (*LEVELS, "genre")
"""A genre has an id and a name, and can be excluded, but it cannot be liked."""
