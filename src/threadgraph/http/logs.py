"""The service's log. It says who called which route, and never what they sent or got."""

import logging
import sys
import time
import traceback

service = logging.getLogger("threadgraph.http")


class _WithoutText(logging.Formatter):
    """Leaves out exceptions' and other libraries' messages, which may quote an entry or a token."""

    def format(self, record: logging.LogRecord) -> str:
        is_trusted = record.name == service.name or record.name.startswith("uvicorn")
        where = f"{record.name} reported a problem at {record.filename}:{record.lineno}"
        moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        lines = [f"{moment} {record.levelname} {record.getMessage() if is_trusted else where}"]
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            lines += [f"  {frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
            lines.append(f"  {type(error).__name__}")
        return "\n".join(lines)


def to_stderr(*, requests: bool) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_WithoutText())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    service.setLevel(logging.INFO if requests else logging.WARNING)
