"""GitHub's issues and pull requests, as `gh --json`, the REST API and archives have them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from threadgraph.decision_rules import mentions
from threadgraph.domain import sources
from threadgraph.domain.sources import Reference, SourceEntry, SourceThread
from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json, objects_in
from threadgraph.sources.reader import Batch, Context, Preview
from threadgraph.storage.mirror.quarantine import damage
from threadgraph.text import extracts
from threadgraph.values import ids, times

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
_ANCHOR = re.compile(r"#(issuecomment-|discussion_r|pullrequestreview-)\d+\Z")
# `gh` gives a commenter's bare login, so there an app is known only by its name.
_APPS = re.compile(
    r"github-(?:actions|advanced-security)|dependabot|renovate|codecov|stale|mergify|netlify|vercel"
    r"|sonar(?:qube)?cloud|coderabbitai|copilot-pull-request-reviewer"
)
_MOST_LINKS = 250
_PAGE = 100
"""How many comments `gh ... list` gives at most."""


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


def recognises(preview: Preview) -> bool:
    return preview.has_keys("number", "title") or preview.has_keys("issue_url|pull_request_url")


def read(path: Path, context: Context) -> Batch:
    batch, default = Batch(), next(iter(context.remotes), "")
    items = (item for each in json_values.whole(path, batch.problems) for item in _unwrapped(each))
    saved_at, loose = json_values.saved_at(path), defaultdict[_Place, list[Json]](list)
    for count, item in enumerate(items, 1):
        if not (place := _place(item, default)):
            problem = f"item {count} is no issue, pull request or comment on one"
            batch.problems.append(damage(str(path), 1, problem))
        elif "number" in item:
            batch.sourced.append(_thread(item, place, saved_at))
        else:
            loose[place].append(item)
    batch.sourced += [_thread(Json(comments=v), k, saved_at) for k, v in loose.items()]
    return batch


def former_id(topic: str, entry: SourceEntry) -> str:
    """The id that earlier releases gave a comment, by which it may have been forgotten."""
    name = ids.digest(topic, entry.agent, entry.instant // times.SECOND)
    return f"{sources.ISSUE_PREFIX}{name[:16]}"


def _unwrapped(item: Json) -> Iterator[Json]:
    """An archive keeps an issue's comments beside it, and a search's reply lists its issues."""
    if inner := item.child("pull") or item.child("issue"):
        yield Json(inner | {key: item[key] for key in _LISTS if isinstance(item.get(key), list)})
    elif "number" not in item and any(key in item for key in _WRAPPERS):
        for key in _WRAPPERS:
            yield from (each for found in item.children(key) for each in _unwrapped(found))
    else:
        yield item


def _listed(item: Json, key: str) -> list[Json]:
    return objects_in(item.child(key).get("nodes", item.get(key)))


def _place(item: Json, default: str) -> _Place | None:
    is_pull = any(key in item for key in _SIGNS_OF_A_PULL) or item.get("state") == "MERGED"
    urls = (each.text(key) for each in (item, *_listed(item, "comments")) for key in _URL_KEYS)
    if found := next(filter(None, map(_URL.match, urls)), None):
        host = found[1].replace("//api.github.com", "//github.com")
        return _Place(host, found[2], is_pull or found[3] != "issues", int(found[4]))
    number = item.get("number")
    return _Place("https://github.com", default, is_pull, number) if type(number) is int else None


def _thread(item: Json, place: _Place, saved_at: int) -> SourceThread:
    kind = sources.PULL if place.is_pull else sources.ISSUE
    thread = SourceThread(kind=kind, ref=place.url, topic=place.name, title=None, status=None)
    if "number" in item:
        thread.title, thread.status = item.text("title") or f"#{place.number}", _status(item)
        thread.entries.append(_opening(item, place, thread.title, saved_at))
        thread.as_of = item.instant("updated_at", "updatedAt") or saved_at
        thread.status_at = item.instant("merged_at", "mergedAt", "closed_at", "closedAt")
        thread.comment_count = _comment_count(item)
    entries = {each.entry_id: each for each in thread.entries}
    for remark in _remarks(item):
        entry = _entry(remark, place, saved_at, item)
        if entry.body.strip():
            entry.entry_id = _id_of(remark, entry, place)
            entries.setdefault(entry.entry_id, entry)
    return replace(thread, entries=list(entries.values()))


def _comment_count(item: Json) -> int | None:
    listed = item.get("comments")
    if isinstance(listed, list):
        return len(listed) if len(listed) != _PAGE else None
    count = item.child("comments").get("totalCount", listed)
    return count if type(count) is int else None


def _remarks(item: Json) -> Iterator[Json]:
    """All comments and reviews, except pending ones, which GitHub shows only to their author."""
    listed = [each for key in _LISTS for each in _listed(item, key)]
    drafts = [each["id"] for each in listed if _is_pending(each) and each.get("id")]
    for remark in (each for each in listed if not _is_pending(each)):
        # An archive names the author of a review, and not that of each of its comments.
        inherited = {"author": remark.get("author"), "state": "commented"}
        for each in (remark, *(Json(inherited | e) for e in _listed(remark, "comments"))):
            if each.get("pull_request_review_id") not in drafts and not _is_pending(each):
                yield each


def _is_pending(remark: Json) -> bool:
    return remark.label("state") == "pending"


def _id_of(remark: Json, entry: SourceEntry, place: _Place) -> str:
    """A comment's id, made from the number in its link, or without one from all that it says."""
    if anchor := _ANCHOR.search(remark.text("html_url", "url")):
        prefix = sources.COMMENT_PREFIX if anchor[1] == "issuecomment-" else sources.REVIEW_PREFIX
        return prefix + ids.digest(place.name, anchor[0])[:16]
    said = (entry.agent, entry.instant, entry.title, entry.body)
    line = [remark.get(key) for key in ("originalPosition", "original_line")]
    return sources.ISSUE_PREFIX + ids.digest(place.name, said, line)[:16]


def _author(item: Json) -> tuple[str, bool]:
    """The login, and whether it is a bot's. `gh` gives a deleted user as a bot with no name."""
    who = item.get("user") or item.get("author") or item.get("actor")
    who = Json(who) if isinstance(who, dict) else Json(login=who)
    login = who.text("login", "name")
    name = login.removeprefix("app/").removesuffix("[bot]")
    is_marked = who.get("is_bot") or who.text("type", "__typename").lower() == "bot"
    return name or "ghost", bool(name and (is_marked or name != login or _APPS.fullmatch(name)))


def _entry(item: Json, place: _Place, saved_at: int, issue: Json) -> SourceEntry:
    name, is_bot = _author(item)
    updated = item.instant("updated_at", "updatedAt") or issue.instant("updatedAt")
    body, path, state = item.text("body"), item.text("path"), item.text("state").lower()
    verdicts = {"approved": "Approved", "changes_requested": "Changes requested"}
    is_review = bool(path) or state in (*verdicts, "commented", "dismissed")
    return SourceEntry(
        entry_id=place.name,
        instant=item.instant("submitted_at", "submittedAt", "created_at", "createdAt") or saved_at,
        agent=name,
        role=sources.BOT if is_bot else "reviewer" if is_review else "author",
        title=f"On {path}" if path else verdicts.get(state, ""),
        body=body,
        fields={sources.UPDATED: times.to_text(updated)} if updated else {},
        files=[path] if path else [],
        links=list(_links(body, place)),
    )


def _opening(item: Json, place: _Place, title: str, saved_at: int) -> SourceEntry:
    entry = _entry(item, place, saved_at, item)
    entry.title, entry.entry_type = title, "PR" if place.is_pull else "Note"
    changed = (each.text("path", "filename") for each in _listed(item, "files"))
    entry.files = [*filter(None, changed)][:_MOST_LINKS]
    entry.links += _links(title, place)
    for issue in _listed(item, "closingIssuesReferences"):
        if other := _place(issue, place.repository):
            entry.links.append(_link(other.name, f"Closes #{other.number}"))
    if _status(item) == "MERGED":
        committed = [each for each in _listed(item, "events") if each.get("event") == "committed"]
        hashes = [item.text("merge_commit_sha") or item.child("mergeCommit").text("oid")]
        hashes += [each.text("oid", "sha") for each in (*_listed(item, "commits"), *committed)]
        entry.links += [_link(e, "merges") for e in hashes[:_MOST_LINKS] if ids.is_usable(e)]
    return entry


def _status(item: Json) -> str | None:
    pulls = item, item.child("pull_request")
    if any(each.get("merged_at") or each.get("mergedAt") for each in pulls):
        return "MERGED"
    is_declined = item.text("state_reason", "stateReason").lower() == "not_planned"
    return "NOT PLANNED" if is_declined else item.text("state").upper()[:40] or None


def _links(text: str, place: _Place) -> Iterator[Reference]:
    for found in list(_NUMBER.finditer(_NO_PROSE.sub(" ", text)))[:_MOST_LINKS]:
        name = sources.issue_name(found[1] or found[2] or place.repository, int(found[3]))
        if name != place.name and ids.is_usable(name):
            yield _link(name, extracts.shorten(found[0], 120))


def _link(entry_id: str, mention: str) -> Reference:
    return Reference(mentions.REFERENCES, f"entry:{entry_id}", mention)
