import numpy as np

from tastedb.pipeline.serialization import pack, unpack


def test_a_kept_array_is_written_once_and_what_is_made_from_it_anew(tmp_path):
    (kept := tmp_path / "kept").mkdir()
    array = unpack(pack(np.arange(250_000).reshape(500, 500), kept))
    [same] = unpack(pack([array], tmp_path, kept))
    assert (same == array).all() and not list(tmp_path.glob("*.npy"))
    for other in (
        array.T,
        array[::-1],
        array[100:],
        array.ravel(),
        array.view(np.float64),
        array + 1,
    ):
        np.testing.assert_array_equal(unpack(pack(other, tmp_path, kept)), other)
