"""What a listen is described by."""

MUSIC = ("song", "artist", "album", "genre")
FEATURES = (*MUSIC, "weekday", "time_slot")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
TIME_SLOTS = ("2-8", "8-12", "12-15", "15-18", "18-22", "22-2")
