import pytest
import scipy.linalg  # noqa: F401 (loads its BLAS, which the limit must see)
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="module")
def single_threaded_blas():
    """As in a refresh. On these small matrices, threads would only wait for each other."""
    with threadpool_limits(1, "blas"):
        yield
