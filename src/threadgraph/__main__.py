"""The `threadgraph` command: in a warm runner if one is free, and otherwise in this process."""

import gc
import os
import sys


def main() -> None:
    if sys.platform == "win32":
        sys.exit("Error: Threadgraph needs Linux or macOS. On Windows, install it inside WSL.")
    from threadgraph.daemon import launcher

    arguments = sys.argv[1:]
    if arguments[:1] == [launcher.HOOK] and not {"-h", "--help"}.intersection(arguments):
        from threadgraph.daemon import hooking

        hooking.run(arguments, _run_here)
        os._exit(0)
    if arguments[:1] == ["mcp"]:
        from threadgraph.mcp import handshake

        handshake.answer(arguments)
    if (status := launcher.run_warm(arguments)) is not None:
        os._exit(status)
    sys.exit(_run_here(arguments))


def _run_here(arguments: list[str]) -> int:
    # What is imported lives for good, and looking through it for garbage takes a tenth of the time.
    gc.disable()
    from threadgraph.cli.main import run_here

    gc.freeze()
    gc.enable()
    return run_here(arguments)


if __name__ == "__main__":
    main()
