"""Shared memory for teams of people and coding agents.

    with threadgraph.open("threads") as memory:
        memory.say("api-design", title="Decision: GraphQL", body="...", entry_type="Decision")
        memory.search("why graphql?")

Names load on first use, so that the command starts without importing the library.
"""

from threadgraph.version import __version__ as __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threadgraph.api.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        import importlib

        # `from threadgraph import errors` asks here first, and must not load the library.
        if name in ("__all__", "open") or name[:1].isupper():
            public = importlib.import_module("threadgraph.api.public")
            if name == "__all__":
                return sorted(public._EXPORTS)
            if name in public._EXPORTS:
                return getattr(public, name)
        raise AttributeError(f"module 'threadgraph' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
