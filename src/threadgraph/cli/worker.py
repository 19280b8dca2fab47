"""What a warm runner runs: the command line, loaded once."""

from pathlib import Path

import threadgraph
from threadgraph.cli import command, main
from threadgraph.launcher import runner
from threadgraph.storage.falkordb import templates

if __name__ == "__main__":
    main.program()
    package = Path(threadgraph.__file__).parent
    sources = [*package.rglob("*.py"), *templates.FOLDER.rglob("*.cypher")]
    runner.serve(main.run, sources, command.close_stopped_memories)
