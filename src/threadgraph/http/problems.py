"""Every failure as one JSON shape, with a status, a code for programs and a sentence."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from threadgraph import errors
from threadgraph.text.messages import as_json_key, spelled

# An error gets the status and code of the first kind that it is.
_OURS: dict[type[Exception], tuple[int, str]] = {
    errors.NotFoundError: (404, "not_found"),
    errors.LimitError: (400, "limit"),
    errors.SecretError: (400, "secret"),
    errors.InputError: (400, "input"),
    errors.ModelError: (502, "model"),
    # A 503 would invite the slow query to be sent again.
    errors.TimeLimitError: (400, "limit"),
    errors.EngineError: (503, "engine"),
    errors.ThreadgraphError: (503, "store"),
}
_ROUTING = {
    404: ("not_found", "There is no such route. /openapi.json lists them."),
    405: ("method", "This route takes another method, which the Allow header names."),
}
_NOT_JSON = "The body is not JSON, or is nested too deeply. Send one JSON object in UTF-8."
_FAULTS_SHOWN = 5


class Cause(BaseModel):
    code: str
    message: str


class Problem(BaseModel):
    error: Cause


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request was refused, and nothing changed."},
    "5XX": {"model": Problem, "description": "The engine, the mirror or a model failed."},
}


class Refusal(Exception):
    """A request that the service itself turns away."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code

    def response(self, headers: Mapping[str, str] | None = None) -> Response:
        challenge = {"WWW-Authenticate": "Bearer"} if self.status == 401 else {}
        # The JSON is in ASCII, because a message may quote a lone surrogate.
        body = json.dumps({"error": {"code": self.code, "message": str(self)}})
        return Response(body, self.status, {**(headers or {}), **challenge}, "application/json")


def handle_in(app: FastAPI) -> None:
    for kind in (Refusal, errors.ThreadgraphError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _respond)


async def _respond(_: Request, error: Exception) -> Response:
    return _as_refusal(error).response(getattr(error, "headers", None))


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestValidationError):
        return Refusal(400, "input", " ".join(map(_fault, error.errors()[:_FAULTS_SHOWN])))
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, *_ROUTING.get(error.status_code, ("input", _NOT_JSON)))
    return Refusal(
        *next(v for kind, v in _OURS.items() if isinstance(error, kind)),
        spelled(error, as_json_key),
    )


def _fault(fault: Mapping[str, Any]) -> str:
    """Say what is wrong with an argument, without its value, which may be megabytes long."""
    if fault["type"] == "json_invalid":
        return _NOT_JSON
    place = ".".join(str(part)[:80] for part in fault["loc"][1:]) or "The request body"
    if fault["type"] == "extra_forbidden":
        return f"{place}: This route takes no such argument. /openapi.json lists those it does."
    return f"{place}: {fault['msg']}."
