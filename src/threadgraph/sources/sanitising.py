"""Making text from outside fit to store: no credentials, and no entry past the limits."""

from dataclasses import replace

from threadgraph.domain import sources
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.text import addresses, secrets
from threadgraph.values import limits

_LONGEST_BODY = limits.BODY_BYTES // 4


def make_safe(thread: SourceThread, *, mask_addresses: bool = False) -> int:
    """Masks credentials, and cuts an overlong entry into parts. Counts the masked entries."""
    hide = addresses.masked if mask_addresses else str

    def safe(text: str) -> str:
        return hide(secrets.masked(text))

    entries, count = list[SourceEntry](), 0
    for entry in thread.entries:
        title, body = secrets.masked(entry.title), secrets.masked(entry.body)
        count += secrets.MASK in title + body
        title, body, entry.agent = hide(title), hide(body), safe(entry.agent)
        entry.title, entry.body = title[: limits.TITLE_CHARACTERS], body[:_LONGEST_BODY]
        entry.files = [*map(hide, entry.files)]
        entry.links = [each._replace(mention=safe(each.mention)) for each in entry.links]
        if headings := entry.fields.get("source_headings"):
            entry.fields["source_headings"] = [*map(safe, headings)]
        entries.append(entry)
        for part, at in enumerate(range(_LONGEST_BODY, len(body), _LONGEST_BODY), 2):
            rest = body[at : at + _LONGEST_BODY]
            entries.append(replace(entry, entry_id=f"{entry.entry_id}.{part}", body=rest, links=[]))
    thread.entries, thread.ref = entries, hide(thread.ref)
    thread.status = thread.status and safe(thread.status)
    if thread.title is not None and entries:
        is_excerpt = thread.kind == sources.CONVERSATION  # Its cut may go through a credential.
        title = entries[0].body[:80] if is_excerpt else safe(thread.title)
        thread.title = " ".join(title.split())[: limits.TITLE_CHARACTERS]
    return count
