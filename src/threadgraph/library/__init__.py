"""`Memory`: the library. Its verbs are grouped by area, and every front end calls them."""

from threadgraph.library.find import FindVerbs
from threadgraph.library.graph import GraphVerbs
from threadgraph.library.knowledge import KnowledgeVerbs
from threadgraph.library.read import ReadVerbs
from threadgraph.library.store import StoreVerbs
from threadgraph.library.write import WriteVerbs


class Memory(WriteVerbs, ReadVerbs, FindVerbs, KnowledgeVerbs, GraphVerbs, StoreVerbs):
    """One tenant of one store, for life. Get one from `threadgraph.open`.

    Methods are named as the commands and their keyword arguments as the flags. They return the
    models that `--json` prints. Threads may share one Memory.
    """
