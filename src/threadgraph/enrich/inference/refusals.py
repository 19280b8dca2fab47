"""Works out why a server refused a request.

A server's words may quote the API key or the user's text, so they are matched and never shown.
"""

import json
import re
from enum import Enum
from typing import Any

from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.errors import ModelError
from threadgraph.settings import Endpoint


class Reason(Enum):
    """Each value completes the sentence "The server ...", and adds the next step."""

    UNAUTHORISED = "did not accept the credentials. Check the API key."
    MISSING = (
        "does not offer this model or route. Check the model name, that the model is loaded "
        "for this use, and the URL, which usually ends in /v1."
    )
    REDIRECTED = "answered with a redirect, which is never followed. Configure the final URL."
    BUSY = "is busy, rate-limited or failing. Check its log or your quota, and try again later."
    TOO_LONG = "found the input too long. Give the model a larger context, or lower max_tokens."
    CUT_OFF = "cut its answer off. Raise max_tokens, or turn reasoning off."
    MAX_TOKENS = "does not accept the limit on the answer's length. Check the max_tokens setting."
    TEMPERATURE = "does not accept the temperature. Check its log."
    UNEXPLAINED = "refused the request. Check its log for the reason."


class RefusalError(ModelError):
    """The server is up and refused this request. A changed request may work."""

    def __init__(self, message: str, reason: Reason, *, crashed: bool) -> None:
        super().__init__(message)
        self.reason, self.may_pass = reason, crashed


_SERVER_WIDE = {Reason.UNAUTHORISED, Reason.MISSING, Reason.REDIRECTED, Reason.BUSY}
_WORDING = {
    Reason.BUSY: r"credit|quota|billing|insufficient.(funds|balance)",
    Reason.CUT_OFF: r"(output limit|max_\w*tokens).{0,40}(was|been) reached",
    Reason.TOO_LONG: (
        r"too (long|large|big|many (input |prompt )?tokens)|context.(length|size|window)"
        r"|(less|fewer|more) than \d+ tokens|token limit|tokens per request|physical batch"
        r"|max\w* (allowed |input |sequence )+(length|tokens)|maximum number of tokens"
        r"|batch size|too many inputs"
    ),
    Reason.MAX_TOKENS: r"max_(completion_)?tokens",
    Reason.TEMPERATURE: r"temperature",
    Reason.UNAUTHORISED: r"api.key",
    Reason.MISSING: (
        r"model.{0,100}(not.found|not exist|not loaded|not support)|(invalid|unknown).model"
        r"|no models? (is |are )?loaded"
    ),
}


def error_for(endpoint: Endpoint, status: int, body: bytes, retry_after: str) -> ModelError:
    reason = _diagnose(status, body)
    message = (
        f"The server at {endpoint.address} (model {endpoint.model}, HTTP {status}) {reason.value}"
    )
    if reason not in _SERVER_WIDE:
        return RefusalError(message, reason, crashed=reason is Reason.UNEXPLAINED and status == 500)
    if file := endpoint.watercooler_file:
        message += f" The address is from {file}. A key in credentials.toml is not read."
    may_pass = reason is Reason.BUSY and status >= 400
    return ModelUnavailableError(message, may_pass=may_pass, retry_after=retry_after)


def json_object(body: bytes, **options: Any) -> dict[str, Any] | None:
    try:
        value = json.loads(body.decode(errors="replace"), strict=False, **options)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _diagnose(status: int, body: bytes) -> Reason:
    """Classify a failed reply. Servers report bad input with any of 400, 413, 422 and 500."""
    if 300 <= status < 400:
        return Reason.REDIRECTED
    if status in {401, 403, 407}:
        return Reason.UNAUTHORISED
    if status in {404, 405, 410, 501}:
        return Reason.MISSING
    if status in {402, 408, 409, 425, 429} or status > 500:
        return Reason.BUSY
    if status == 413:
        return Reason.TOO_LONG
    # Validation errors echo the request under "input", and its words must not be matched.
    reply = json_object(body, object_hook=lambda fields: {**fields, "input": None})
    complaint = str(reply or body)[:4000]
    for reason, wording in _WORDING.items():
        if re.search(wording, complaint, re.IGNORECASE):
            return reason
    return Reason.BUSY if status < 300 else Reason.UNEXPLAINED
