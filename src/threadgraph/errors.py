"""Every error that Threadgraph raises on purpose. Each message names a cause and a next step.

ThreadgraphError
    InputError              the caller can fix it (exit code 2)
        LimitError
        NotFoundError
        SecretError
    EngineError             FalkorDB could not start, be reached, or finish a query
        TimeLimitError
        DiskFullError
    MirrorError             a mirror file could not be read or written
    FormatError             the store was written by a newer Threadgraph
    GitError
    ModelError              an embedding or chat model failed
"""


class ThreadgraphError(Exception):
    """Base of all our errors."""


class InputError(ThreadgraphError):
    """An argument or a setting is not usable."""


class LimitError(InputError):
    """An input is past a documented limit."""


class NotFoundError(InputError):
    """A named thread, entry or other node does not exist."""


class SecretError(InputError):
    """A text holds what looks like a credential."""


class EngineError(ThreadgraphError):
    """FalkorDB could not start, be reached, or finish a query."""


class TimeLimitError(EngineError):
    """A caller's own query passed its time limit."""


class DiskFullError(EngineError):
    """The embedded engine has no room to write."""


class MirrorError(ThreadgraphError):
    """A mirror file could not be read or written."""


class FormatError(ThreadgraphError):
    """The store is in a format newer than this version reads."""


class GitError(ThreadgraphError):
    """A git command failed."""


class ModelError(ThreadgraphError):
    """An embedding or chat model failed."""
