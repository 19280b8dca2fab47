"""What a warm runner runs: the command line, loaded once."""

import gc
from importlib import import_module
from pathlib import Path

import threadgraph
from threadgraph.launcher import runner
from threadgraph.settings import Settings

_BEHIND_THE_USUAL_VERBS = (
    "search.searching",
    "search.filters",
    "search.index",
    "code.why",
    "code.timeline",
    "agents.hooks",
    "threads.posting",
)

if __name__ == "__main__":
    gc.disable()
    from threadgraph.cli import command, main
    from threadgraph.storage.falkordb import templates

    main.program("search")
    for name in _BEHIND_THE_USUAL_VERBS:
        import_module(f"threadgraph.{name}")
    gc.freeze()
    gc.enable()
    package = Path(threadgraph.__file__).parent
    sources = [*package.rglob("*.py"), *templates.FOLDER.rglob("*.cypher")]
    used = set[Settings]()

    def run(arguments: list[str]) -> int:
        status = main.run(arguments)
        used.update(filter(command.is_running, [*command.open_memories][-1:]))
        return status

    def should_end() -> bool:
        """Only the end of the process gives back all the memory that a store made it take."""
        return not all(map(command.is_running, used))

    runner.serve(run, sources, should_end)
