"""The kinds of model failure that a caller treats differently.

ModelError                      this one input or answer was bad: carry on with the next
    TooLongError                a shorter input may work
    ModelUnavailableError       nothing will work for now: stop trying
        ModelChangedError
        TimedOutError
"""

from threadgraph.errors import ModelError


class TooLongError(ModelError):
    """The input, or the answer it calls for, does not fit the model."""


class ModelUnavailableError(ModelError):
    """The server or model is down, unauthorised or missing."""

    def __init__(self, message: str, *, may_pass: bool = False, retry_after: str = "") -> None:
        super().__init__(message)
        self.may_pass, self.retry_after = may_pass, retry_after
        """Whether the same request is worth sending again, and the server's word on when."""


class TimedOutError(ModelUnavailableError):
    """The server took the request, and did not answer in time."""


class ModelChangedError(ModelUnavailableError):
    """Another model now answers to the same name, so its vectors must not join the old ones."""
