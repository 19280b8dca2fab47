"""GitHub's issues and pull requests, as `gh --json`, the REST API and archives have them."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from threadgraph.domain import ids, mentions, sources, times
from threadgraph.domain.mentions import Reference
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.domain.text import extracts
from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json, instant_at, object_at, objects_in, text_at
from threadgraph.sources.reader import Batch, Candidate, Context
from threadgraph.storage.mirror.quarantine import damage

_URL = re.compile(
    r"(https?://[^/]+)/(?:(?:api/v3/)?repos/)?([^/]+/[^/]+)/(issues|pulls?)/(\d{1,9})\b"
)
_URL_KEYS = ("html_url", "url", "pull_request_url", "issue_url")
_LISTS = (
    "comments",
    "reviews",
    "latestReviews",
    "review_comments",
    "reviewThreads",
    "events",
    "timeline",
)
_WRAPPERS = (
    "issues",
    "pulls",
    "pullRequests",
    "pullRequest",
    "items",
    "nodes",
    "data",
    "repository",
)
_SIGNS_OF_A_PULL = (
    "pull_request",
    "merged_at",
    "mergedAt",
    "headRefName",
    "head",
    "reviews",
    "isDraft",
)
_NO_PROSE = re.compile(r"```.*?```|`[^`\n]*`|<!--.*?-->", re.DOTALL)
_NUMBER = re.compile(
    r"(?:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +)?"
    r"(?:(?<![\w/&])([\w.-]+/[\w.-]+)?#|https?://[^/\s]+/([\w.-]+/[\w.-]+)/(?:issues|pull)/)(\d{1,9})\b",
    re.IGNORECASE,
)
_MOST_LINKS = 250


class _Place(NamedTuple):
    host: str
    repository: str
    is_pull: bool
    number: int

    @property
    def name(self) -> str:
        return sources.issue_name(self.repository, self.number)

    @property
    def url(self) -> str:
        path = f"{'pull' if self.is_pull else 'issues'}/{self.number}"
        return f"{self.host}/{self.repository}/{path}" if self.repository else path


class GitHubExport:
    def recognises(self, candidate: Candidate) -> bool:
        return candidate.has_keys("number", "title") or candidate.has_keys(
            "issue_url|pull_request_url"
        )

    def read(self, path: Path, context: Context) -> Batch:
        batch, default = Batch(), next(iter(context.remotes), "")
        items = (
            item for each in json_values.whole(path, batch.problems) for item in _unwrapped(each)
        )
        for count, item in enumerate(items, 1):
            if place := _place(item, default):
                batch.sourced.append(_thread(item, place, json_values.saved_at(path)))
            else:
                problem = f"item {count} is no issue, pull request or comment on one"
                batch.problems.append(damage(str(path), 1, problem))
        return batch


def _unwrapped(item: Json) -> Iterator[Json]:
    """An archive keeps an issue's comments beside it, and a search's reply lists its issues."""
    if inner := object_at(item, "pull") or object_at(item, "issue"):
        yield inner | {key: item[key] for key in _LISTS if isinstance(item.get(key), list)}
    elif "number" not in item and any(key in item for key in _WRAPPERS):
        for key in _WRAPPERS:
            yield from (each for found in objects_in(item.get(key)) for each in _unwrapped(found))
    else:
        yield item


def _listed(item: Json, key: str) -> list[Json]:
    return objects_in(object_at(item, key).get("nodes", item.get(key)))


def _place(item: Json, default: str) -> _Place | None:
    is_pull = any(key in item for key in _SIGNS_OF_A_PULL) or item.get("state") == "MERGED"
    urls = (text_at(each, key) for each in (item, *_listed(item, "comments")) for key in _URL_KEYS)
    if found := next(filter(None, map(_URL.match, urls)), None):
        host = found[1].replace("//api.github.com", "//github.com")
        return _Place(host, found[2], is_pull or found[3] != "issues", int(found[4]))
    number = item.get("number")
    return _Place("https://github.com", default, is_pull, number) if type(number) is int else None


def _thread(item: Json, place: _Place, saved_at: int) -> SourceThread:
    kind = sources.PULL if place.is_pull else sources.ISSUE
    thread = SourceThread(kind=kind, ref=place.url, topic=place.name, title=None, status=None)
    remarks = [item]
    if "number" in item:
        thread.title = text_at(item, "title") or f"#{place.number}"
        thread.status, remarks = _status(item), list(_remarks(item))
        thread.entries.append(_opening(item, place, thread.title, saved_at))
    thread.as_of = instant_at(item, "updated_at", "updatedAt")
    thread.status_at = instant_at(item, "merged_at", "mergedAt", "closed_at", "closedAt")
    seen = Counter[str]()
    for remark in remarks:
        entry = _entry(remark, place, saved_at)
        # Exports do not agree on a comment's id, but they do on who wrote it and when.
        name = ids.digest(place.name, entry.agent, entry.instant // times.SECOND)[:16]
        if entry.body.strip() and not seen[name + entry.body]:
            seen.update([name, name + entry.body])
            entry.entry_id = f"{sources.ISSUE_PREFIX}{name}" + f"-{seen[name]}" * (seen[name] > 1)
            thread.entries.append(entry)
    return thread


def _remarks(item: Json) -> Iterator[Json]:
    for key in _LISTS:
        for each in _listed(item, key):
            yield from (each, *_listed(each, "comments"))


def _entry(item: Json, place: _Place, saved_at: int) -> SourceEntry:
    who = item.get("user") or item.get("author") or item.get("actor")
    name = text_at(who, "login", "name") if isinstance(who, dict) else text_at({"": who}, "")
    is_bot = name.endswith("[bot]") or (isinstance(who, dict) and bool(who.get("is_bot")))
    body, path, state = text_at(item, "body"), text_at(item, "path"), text_at(item, "state").lower()
    verdicts = {"approved": "Approved", "changes_requested": "Changes requested"}
    is_review = bool(path) or state in (*verdicts, "commented", "dismissed")
    return SourceEntry(
        entry_id=place.name,
        instant=instant_at(item, "submitted_at", "submittedAt", "created_at", "createdAt")
        or saved_at,
        agent=name.removeprefix("app/").removesuffix("[bot]") or "ghost",
        role=sources.BOT if is_bot else "reviewer" if is_review else "author",
        title=f"On {path}" if path else verdicts.get(state, ""),
        body=body,
        files=[path] if path else [],
        links=list(_links(body, place)),
    )


def _opening(item: Json, place: _Place, title: str, saved_at: int) -> SourceEntry:
    entry = _entry(item, place, saved_at)
    entry.title, entry.entry_type = title, "PR" if place.is_pull else "Note"
    changed = _listed(item, "files")
    entry.files = [path for each in changed if (path := text_at(each, "path", "filename"))][
        :_MOST_LINKS
    ]
    entry.links += _links(title, place)
    for issue in _listed(item, "closingIssuesReferences"):
        if other := _place(issue, place.repository):
            entry.links.append(
                Reference(mentions.REFERENCES, f"entry:{other.name}", f"Closes #{other.number}")
            )
    committed = [each for each in _listed(item, "events") if each.get("event") == "committed"]
    hashes = [text_at(each, "oid", "sha") for each in (*_listed(item, "commits"), *committed)]
    if _status(item) == "MERGED":
        hashes.insert(
            0, text_at(item, "merge_commit_sha") or text_at(object_at(item, "mergeCommit"), "oid")
        )
        usable = filter(ids.is_usable, hashes[:_MOST_LINKS])
        entry.links += [
            Reference(mentions.REFERENCES, f"entry:{each}", "merges") for each in usable
        ]
    return entry


def _status(item: Json) -> str | None:
    if any(
        each.get(key)
        for each in (item, object_at(item, "pull_request"))
        for key in ("merged_at", "mergedAt")
    ):
        return "MERGED"
    is_declined = text_at(item, "state_reason", "stateReason").lower() == "not_planned"
    return "NOT PLANNED" if is_declined else text_at(item, "state").upper()[:40] or None


def _links(text: str, place: _Place) -> Iterator[Reference]:
    for found in list(_NUMBER.finditer(_NO_PROSE.sub(" ", text)))[:_MOST_LINKS]:
        name = sources.issue_name(found[1] or found[2] or place.repository, int(found[3]))
        if name != place.name and ids.is_usable(name):
            yield Reference(mentions.REFERENCES, f"entry:{name}", extracts.shorten(found[0], 120))
