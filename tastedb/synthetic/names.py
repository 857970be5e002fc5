"""Made-up, readable names: a different one for each number."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tastedb.arrays.dtypes import Array

ADJECTIVES = """Amber Arctic Bitter Blue Brass Broken Burning Cobalt Copper Crimson Crystal Distant
Dusty Electric Endless Faded Feral Floating Frozen Gentle Gilded Glass Golden Hidden Hollow Humble
Idle Iron Ivory Jade Lazy Liquid Little Lonely Lucky Lunar Magnetic Marble Midnight Neon Northern
Pale Paper Plastic Polar Quiet Radiant Restless Rusty Sacred Scarlet Secret Silent Silver Sleepy
Slow Solar Static Sudden Tender Velvet Violet Wild Wooden""".split()  # noqa: SIM905
NOUNS = """Anchors Arrows Badgers Beacons Bridges Canyons Chapels Circuits Comets Cranes Crows
Dials Dunes Echoes Embers Engines Falcons Ferns Foxes Gardens Geysers Ghosts Glaciers Harbors Hares
Herons Hornets Islands Jackals Kites Ladders Lanterns Lilies Magpies Meadows Mirrors Moths Needles
Orchards Otters Owls Pilots Pines Prisms Ravens Reeds Rivers Rockets Sails Satellites Shadows
Signals Sirens Sparrows Spires Storms Tides Tigers Towers Valleys Waves Willows Wires
Wolves""".split()  # noqa: SIM905


def names(numbers: Array) -> pa.Array:
    """Amber Anchors for small numbers; then Amber Anchors & the Jade Owls, and so on."""
    pairs = np.array([f"{first} {second}" for first in ADJECTIVES for second in NOUNS])
    rest, own = np.divmod(np.asarray(numbers, np.int64), len(pairs))
    edition, guest = np.divmod(rest, len(pairs))
    scatter = 1597  # odd, so that it permutes the pairs
    pairs = pa.array(pairs)
    name = pairs.take(own * scatter % len(pairs))
    guests = pairs.take(pa.array((guest * scatter + own) % len(pairs), mask=guest == 0))
    name = pc.binary_join_element_wise(name, guests, " & the ", null_handling="skip")
    editions = pa.array(edition + 1, mask=edition == 0).cast(pa.string())
    return pc.binary_join_element_wise(name, editions, " ", null_handling="skip")
