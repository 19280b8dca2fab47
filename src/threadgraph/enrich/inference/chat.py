"""Answers from an OpenAI-compatible chat server."""

import threading
from typing import Any

from threadgraph.enrich.inference.failures import ModelUnavailableError, TimedOutError, TooLongError
from threadgraph.enrich.inference.model_text import storable, without_thinking
from threadgraph.enrich.inference.refusals import Reason, RefusalError
from threadgraph.enrich.inference.transport import Transport
from threadgraph.errors import ModelError
from threadgraph.settings import Endpoint


class ChatClient:
    """Asks through `/chat/completions`, and learns which options the server accepts."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.name, self._endpoint = endpoint.identity, endpoint
        self._transport = Transport(endpoint)
        # What is learnt of the server changes once and one way only, so threads need no lock.
        self._limit_option = "max_tokens"
        self._takes_temperature = True
        self._is_serial = False
        self._in_flight: list[object] = []
        self._turn, self._spare_tries = threading.Lock(), 0

    def complete(self, system: str, user: str) -> str:
        """Return the model's whole answer without its reasoning. It is never empty."""
        messages = [
            {"role": "system", "content": storable(system)},
            {"role": "user", "content": storable(user)},
        ]
        while True:
            payload = {
                "model": self._endpoint.model,
                "messages": messages,
                self._limit_option: self._endpoint.max_tokens,
            } | ({"temperature": 0} if self._takes_temperature else {})
            try:
                return self._read_answer(self._post(payload))
            except RefusalError as refusal:
                if refusal.reason is Reason.MAX_TOKENS and "max_tokens" in payload:
                    self._limit_option = "max_completion_tokens"
                elif refusal.reason is Reason.TEMPERATURE and "temperature" in payload:
                    self._takes_temperature = False
                elif refusal.reason in (Reason.TOO_LONG, Reason.CUT_OFF):
                    raise TooLongError(str(refusal)) from None
                elif refusal.reason is Reason.UNEXPLAINED and not refusal.may_pass:
                    raise
                else:
                    raise ModelUnavailableError(str(refusal)) from None

    def _post(self, payload: dict[str, Any]) -> dict[str, Any]:
        """Send requests side by side until one times out beside others, and then one at a time.

        Ollama answers one request at a time, so the time may have been spent in its queue.
        """
        if not self._is_serial:
            self._in_flight.append(token := object())
            beside = len(self._in_flight) - 1
            try:
                return self._transport.post("chat/completions", payload)
            except TimedOutError:
                if not (beside or len(self._in_flight) > 1):
                    raise
                self._is_serial, self._spare_tries = True, self._spare_tries + 1
            finally:
                self._in_flight.remove(token)
        with self._turn:
            while True:
                try:
                    return self._transport.post("chat/completions", payload)
                except TimedOutError:
                    # The server may still be working through the requests that were given up.
                    self._spare_tries -= 1
                    if self._spare_tries < 0:
                        raise

    def close(self) -> None:
        self._transport.close()

    def _read_answer(self, reply: dict[str, Any]) -> str:
        match reply:
            case {"choices": [{"finish_reason": "length"}, *_]}:
                raise TooLongError(
                    f"The answer from {self.name} was cut off. Raise max_tokens (now "
                    f"{self._endpoint.max_tokens}) or the context size, or turn reasoning off."
                )
            case {"choices": [{"finish_reason": "content_filter" | "error" | "abort"}, *_]}:
                raise ModelError(
                    f"{self.name} withheld or abandoned its answer. Check the server's log."
                )
            case {"choices": [{"message": dict(message)}, *_]}:
                # Some servers mistake a whole answer for reasoning and leave the content empty.
                for field in ("content", "reasoning_content", "reasoning"):
                    if answer := without_thinking(storable(_text_of(message.get(field)))):
                        return answer
        raise ModelError(f"The reply from {self.name} holds no answer. Check that it can chat.")


def _text_of(content: object) -> str:
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
        case list(parts):
            return "".join(_text_of(part) for part in parts)
    return ""
