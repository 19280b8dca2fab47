"""The `threadgraph` command: in a warm runner if one is free, and otherwise in this process."""

import atexit
import gc
import os
import sys


def main() -> None:
    if sys.platform == "win32":
        sys.exit("Error: Threadgraph needs Linux or macOS. On Windows, install it inside WSL.")
    # By default numpy's idle threads spin for 0.1 s, which slows the loading of engine and model.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")
    # Pydantic would look through every installed package for plugins, and show them our data.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    from threadgraph.launcher import handover

    arguments = sys.argv[1:]
    if arguments[:1] == [handover.HOOK] and not {"-h", "--help"}.intersection(arguments):
        from threadgraph.launcher import hooking

        hooking.run(arguments, _run_here)
        os._exit(0)
    if arguments[:1] == ["mcp"]:
        from threadgraph.mcp import handshake

        # For a variable that is not set, a client gives an empty value or the entry's own pattern.
        for name in [key for key, value in os.environ.items() if value in ("", f"${{env:{key}}}")]:
            del os.environ[name]
        handshake.answer(arguments)
    if (status := handover.run_warm(arguments)) is not None:
        os._exit(status)
    # Exiting from the last handler skips Python's teardown, a tenth of a command's time.
    atexit.register(lambda: status is None or os._exit(status))
    sys.exit(status := _run_here(arguments))


def _run_here(arguments: list[str]) -> int:
    # Collect garbage less often: imports and bulk work make many objects that last.
    gc.disable()
    from threadgraph.cli.main import run_here

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    return run_here(arguments)


if __name__ == "__main__":
    main()
