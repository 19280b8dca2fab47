"""`Memory`. Its verbs are grouped by area, a module for each."""

from threadgraph.api.agents import AgentVerbs
from threadgraph.api.check import CheckVerbs
from threadgraph.api.facts import FactVerbs
from threadgraph.api.find import FindVerbs
from threadgraph.api.graph import GraphVerbs
from threadgraph.api.housekeeping import HousekeepingVerbs
from threadgraph.api.read import ReadVerbs
from threadgraph.api.source_code import SourceCodeVerbs
from threadgraph.api.sources import SourceVerbs
from threadgraph.api.standing import StandingVerbs
from threadgraph.api.store import StoreVerbs
from threadgraph.api.verbs import Verb
from threadgraph.api.write import WriteVerbs


class Memory(
    AgentVerbs,
    WriteVerbs,
    HousekeepingVerbs,
    ReadVerbs,
    CheckVerbs,
    SourceCodeVerbs,
    FindVerbs,
    StandingVerbs,
    FactVerbs,
    GraphVerbs,
    SourceVerbs,
    StoreVerbs,
):
    """One tenant of one store, for life. Get one from `threadgraph.open`.

    Methods are named as the commands and their keyword arguments as the flags. They return the
    models that `--json` prints. Threads may share one Memory.
    """


VERBS: dict[str, Verb] = {
    each.verb.name: each.verb
    for area in Memory.__bases__
    for each in vars(area).values()
    if hasattr(each, "verb")
}
