"""Topics: the slug that names a thread's files, and the key that finds it."""

import re
import unicodedata
from functools import lru_cache

from threadgraph.errors import InputError, LimitError
from threadgraph.values import limits

_ASCII_OUTSIDE = re.compile(r"[^A-Za-z0-9._-]+")


@lru_cache(maxsize=16384)
def slug(topic: str) -> str:
    """Watercooler's file-name rule, keeping the letters and vowel marks of every script."""
    if topic.isascii():
        joined = _ASCII_OUTSIDE.sub("-", topic.strip())
    else:
        kept = "".join(
            letter if _belongs(letter) else " " for letter in unicodedata.normalize("NFC", topic)
        )
        joined = "-".join(kept.split())
    return joined.strip("-._") or "thread"


def _belongs(letter: str) -> bool:
    is_variation_selector = "\ufe00" <= letter <= "\ufe0f"
    return letter in "._-" or (
        unicodedata.category(letter)[0] in "LMN" and not is_variation_selector
    )


def lost_symbols(topic: str) -> str:
    """The characters that a topic's slug leaves out, apart from those that separate words."""
    return "".join(each for each in topic if not (_belongs(each) or each in " /:,'"))


def topic_key(topic: str) -> str:
    return slug(topic).casefold()


def entry_key(thread_key: str, entry_id: str) -> str:
    """What finds an entry in the graph. Another tool's files can give two threads one id."""
    return f"{thread_key}/{entry_id}"


def check_topic(topic: str) -> str:
    """The slug of a typed topic."""
    if not limits.check_text("topic", topic).strip():
        raise InputError("The topic is blank. Name the thread, for example api-design.")
    if len(topic) > limits.QUERY_CHARACTERS or len(slug(topic).encode()) > limits.TOPIC_BYTES:
        raise LimitError(
            f"The topic is over the limit of {limits.TOPIC_BYTES} bytes. "
            "Shorten it and put the rest in the title."
        )
    return slug(topic)


def default_title(topic: str) -> str:
    return topic.replace("-", " ")
