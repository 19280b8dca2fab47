"""A model server that makes a list of tool calls and then answers, in three vendors' protocols."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ANSWER = "The retry delay now doubles, as the quokka gateway asks."


class ScriptedModel(ThreadingHTTPServer):
    """A call is a tool's name, or the end of it, and its arguments."""

    def __init__(self, calls):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls, self.requests = calls, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, body):
        """Requests without tools are the client's own, such as for a title."""
        if not body.get("tools"):
            return None
        self.requests.append(json.dumps(body, ensure_ascii=False))
        step = len(self.requests) - 1
        return (step, *self.calls[step]) if step < len(self.calls) else None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        speak = {"messages": _anthropic, "responses": _openai}.get(path.rpartition("/")[2])
        speak = _google if path.endswith(":streamGenerateContent") else speak
        self.send_response(200 if speak else 404)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in speak(self.server.next_call(body)) if speak else ():
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def _anthropic(call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    start = {"id": f"m{call and call[0]}", "type": "message", "role": "assistant", "model": "m"}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": ANSWER}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{call[0]}", "name": call[1], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[2])}
    yield {"type": "message_start", "message": start | {"content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    reason = "tool_use" if call else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _openai(call):
    content = [{"type": "output_text", "text": ANSWER}]
    item = {"type": "message", "role": "assistant", "id": "m", "content": content}
    if call:
        namespace, _, name = call[1].rpartition(".")
        item = {"type": "function_call", "call_id": f"c{call[0]}", "name": name}
        item |= {"arguments": json.dumps(call[2])} | ({"namespace": namespace} if namespace else {})
    yield {"type": "response.created", "response": {"id": "r"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": "r"}}


def _google(call):
    part = {"functionCall": {"name": call[1], "args": call[2]}} if call else {"text": ANSWER}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
