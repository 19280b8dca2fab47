"""Documents from outside the repository, which `import` copies into the mirror."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from threadgraph.errors import InputError
from threadgraph.results.reports import Skipped
from threadgraph.sources.documents import authorship, reading, records, resolving
from threadgraph.sources.documents.authorship import Authorship
from threadgraph.sources.reader import Batch
from threadgraph.storage.mirror.quarantine import damage


def read(folder: Path, documents: Mapping[str, str | None]) -> Batch:
    """Reads documents together, as they link to each other. Their paths start at the folder."""
    batch, profiles, pages = Batch(), [], {}
    for path, sidecar in documents.items():
        file = folder / path
        try:
            page = reading.parse(
                file, f"{folder.name}/{path}", folder / sidecar if sidecar else None
            )
        except (OSError, InputError) as error:
            batch.problems.append(damage(str(file), 1, f"was not imported: {error}"))
            continue
        for reason in page.outline.problems if page else ["is empty"]:
            batch.skipped.append(Skipped(path=str(file), reason=reason))
        if page:
            pages[page] = file, authorship.uncommitted(file)
    verdicts = dict(records.judge({page.path: records.shape_of(page) for page in pages}))
    for page, (file, saved) in pages.items():
        written = Authorship(f"imported {page.path}", saved)
        thread, profile = reading.document(page, verdicts[page.path], written)
        batch.sourced.append(replace(thread, as_of=saved.instant, file=file, is_whole=True))
        profiles.append(profile)
    links = resolving.links(profiles)
    for entry in (each for thread in batch.sourced for each in thread.entries):
        entry.links, entry.files = links.get(entry.entry_id, []), []
    return batch
