"""How long to wait before asking a server again."""

import math
import random
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

FIRST_DELAY_SECONDS = 0.5
MAX_DELAY_SECONDS = 30.0


def retry_delay(failures: int, retry_after: str | None) -> float:
    """Return what `Retry-After` asks for, or else a delay that doubles. Both are capped."""
    delay = _requested_seconds(retry_after) if retry_after else None
    if delay is None:
        # Jitter keeps workers that failed together from returning together.
        delay = FIRST_DELAY_SECONDS * 2.0 ** min(failures - 1, 16) * random.uniform(0.75, 1.25)
    return min(max(delay, 0.0), MAX_DELAY_SECONDS)


def _requested_seconds(retry_after: str) -> float | None:
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            when = parsedate_to_datetime(retry_after)
        except (ValueError, OverflowError):
            return None
        return (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return None if math.isnan(seconds) else seconds
