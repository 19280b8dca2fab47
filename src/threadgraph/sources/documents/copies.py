"""Documents from outside the repository, which `import` copies into the mirror."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from threadgraph.domain.reports import Skipped
from threadgraph.errors import InputError
from threadgraph.sources import json_values
from threadgraph.sources.documents import reading, records, resolving
from threadgraph.sources.documents.reading import Birth
from threadgraph.sources.reader import Batch
from threadgraph.storage.mirror.quarantine import damage


def read(folder: Path, documents: Mapping[str, str | None]) -> Batch:
    """They are read together, as they link to each other. Paths are from the folder."""
    batch, profiles, pages = Batch(), [], {}
    for path, sidecar in documents.items():
        name, file = f"{folder.name}/{path}", folder / path
        try:
            if page := reading.parse(file, name, folder / sidecar if sidecar else None):
                pages[name] = page, file, json_values.saved_at(file)
        except (OSError, InputError) as error:
            batch.problems.append(damage(str(file), 1, f"was not imported: {error}"))
            continue
        for reason in page.outline.problems if page else ["is empty"]:
            batch.skipped.append(Skipped(path=str(file), reason=reason))
    verdicts = dict(records.judge({k: records.shape_of(page) for k, (page, *_) in pages.items()}))
    for name, (page, file, saved) in pages.items():
        found = reading.document(page, verdicts[name], Birth(f"imported {name}", saved, "Unknown"))
        batch.sourced.append(replace(found.thread, as_of=saved, file=file, is_whole=True))
        profiles.append(found.profile)
    links = resolving.links(profiles)
    for entry in (each for thread in batch.sourced for each in thread.entries):
        entry.links, entry.files = links.get(entry.entry_id, []), []
    return batch
