"""The Python API: `tastedb.open(path)` gives a `Warehouse`."""

from tastedb.api.defining import Defining
from tastedb.api.loading import Loading
from tastedb.api.operations import Operations
from tastedb.api.orchestration import Orchestration
from tastedb.api.privacy import Privacy
from tastedb.api.reading import Reading
from tastedb.api.recommending import Recommending
from tastedb.api.reports import Reports


class Warehouse(
    Loading, Defining, Reading, Reports, Recommending, Privacy, Operations, Orchestration
):
    """A warehouse file. Reads see a snapshot; each write replaces the file whole."""
