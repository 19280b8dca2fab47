"""What commits mean: entries, pull requests and reverts. Pure."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from threadgraph.decision_rules import mentions
from threadgraph.domain import sources
from threadgraph.domain.sources import Reference, SourceEntry
from threadgraph.git.log import Commit
from threadgraph.text import extracts, trailers
from threadgraph.values import limits, times

SWEEPING_FILES = 50
MOST_FILES = 300
"""A commit that changes more is tied to none of them."""

_BOT = re.compile(
    r"\[bot\]|^(?:\S*[-_])?bot(?:[-_]\S*)?$|\b(?:robot|dependabot|renovate)\b|\S-bot\b"
    r"|greenkeeper|github-actions|\b(?:ci|release|build|deploy|merge|docs|translation) bot\b",
    re.IGNORECASE,
)
# Bot is also a surname, so after any other word the address decides.
_NAMED_BOT = re.compile(r".*\bbot\b.* <(?:.*[-+])?(?:bot|ci|no-?reply)@", re.IGNORECASE)
# A coding agent's commits give reasons like anyone's.
_AGENT = re.compile(r"claude|copilot|codex|cursor|devin|gemini|jules", re.IGNORECASE)
_MERGED = re.compile(
    r"(?:Merge pull request|Merged? PR|Auto merge of|Rollup merge of|Merge(?= [\w./-]*#)) "
    r"(?:[\w./-]+(?=#))?#?(\d{1,9})\b"
)
_SQUASHED = re.compile(r"\(#(\d{1,9})\)\s*\Z")
_ROUTINE_MERGE = re.compile(
    r"Merge (?:pull request|(?:remote-tracking )?branch|tag|commit|[0-9a-f]{7}|\S+ into)"
)
_NUMBER = re.compile(r"(?<![\w/&])#(\d{1,9})\b")
_REVERT = re.compile(r"\b[Rr]everts? (?:commit )?([0-9a-f]{7,64})\b")
_STATED_REVERT = re.compile(r"^This reverts commit\s+([0-9a-f]{7,64})\b", re.MULTILINE)
_IN_PART = re.compile(
    r"\bpart(?:ial|ially|ly)?\W+revert|\brevert\w*\W+(?:(?:an?|the) (?:\w+ )?)?parts? of\b"
    r"|\b(?:in part|partly|partially)\W*(?:$|[0-9a-f]{7})|\(partial\)",
    re.IGNORECASE,
)
_HASH = re.compile(r"(?<![\w.#=-])(?=\d*[a-f])[0-9a-f]{7,64}(?![\w-])")
_CO_AUTHOR = re.compile(r"^Co-authored-by: *([^<>\n]+<[^<>\n]*>)", re.IGNORECASE | re.MULTILINE)
_REVERTING = re.compile(r"(?i)(?:[\w/.-]+: *)?(?:revert\w*|back(?:ed)? out|roll(?:ed)? ?back)\b")
_REAPPLYING = re.compile(r"(?i)Re-?(?:apply|land)\b|Revert\W+Revert\b(?!\W+Revert\b)")
_FIXING = re.compile(
    r"(?i)\b(?:(?:bug|hot)?fix(?:es|ed)?|crash\w*|leaks?|race|overflow|regression|deadlock|segfault"
    r"|avoid|prevent|work ?around|CVE-\d+)\b"
)
_SAYS_IT_FIXES = re.compile(r"(?im)^(?:fixes|bug|regression|cve)\b")
_NO_BUG = re.compile(
    r"(?i)\b(?:typos?|spelling|docs?|doc(?:umentation|string)s?|comments?|style|indent\w*|lint\w*|whitespace)\b"
    r"|^(?!.*(?:error|leak|crash|overflow)).*\bwarnings?\b"
)
_MOST_NAMED = 50
_LONGEST_MESSAGE = limits.BODY_BYTES // 4


class CommitEntry(NamedTuple):
    entry: SourceEntry
    properties: dict[str, Any]
    """What `why` and the analyses weigh a commit by."""

    @property
    def topic(self) -> str:
        return f"commits.{times.to_text(self.entry.instant)[:7]}"


def interpret(
    commits: Sequence[Commit], paths: Mapping[str, list[str]], own: str
) -> Iterator[CommitEntry]:
    """Reads commits, newest first, except those that change only the store's folder `own`.

    `paths` has the files of each commit, by the names that they have today.
    """
    pulls, members = _pull_requests(commits)
    for commit in commits:
        changed = paths[commit.hash]
        files = [path for path in changed if not path.startswith(f"{own}/")]
        read = _read(commit, files, pulls.get(commit.hash), members.get(commit.hash, []))
        if read and (files or not changed):
            read.entry.links += named_commits(commit)
            yield read


def _read(
    commit: Commit, files: list[str], pull: int | None, members: list[Commit]
) -> CommitEntry | None:
    message = commit.message.strip()[:_LONGEST_MESSAGE]
    subject, _, rest = message.partition("\n")
    reason, role = trailers.removed_from(rest), "author"
    if len(commit.parents) > 1:
        role = sources.MERGE
        if _ROUTINE_MERGE.match(subject):
            subject, _, reason = reason.partition("\n")
            titles = {each.message.partition("\n")[0].strip() for each in members}
            if not subject or (subject.strip() in titles and not reason):
                return None
    elif _is_bot(commit):
        role = sources.BOT
    elif len(files) > SWEEPING_FILES:
        role = sources.SWEEP
    numbers = sorted({*map(int, _NUMBER.findall(message)[:50]), *filter(None, [pull])})
    entry = SourceEntry(
        entry_id=commit.hash,
        instant=commit.instant,
        agent=commit.author or commit.email,
        role=role,
        entry_type="Commit",
        title=extracts.shorten(subject, 200),
        body=message,
        fields={"source_ref": commit.hash, "pr_refs": numbers or None},
        files=files if len(files) <= MOST_FILES else [],
        links=[Reference(mentions.REFERENCES, f"entry:{e.hash}", "merges") for e in members[:250]],
        co_authors=_CO_AUTHOR.findall(message)[:_MOST_NAMED],
    )
    properties: dict[str, Any] = {
        "pull": pull,
        "file_count": len(files),
        "reason_words": len(reason.split()),
    }
    properties["purpose"] = purpose(message) if role == "author" else None
    return CommitEntry(entry, properties | {"summary_by": "extract"})


def purpose(message: str) -> str | None:
    """Whether a commit says that it is a revert or a fix."""
    subject = message.strip().partition("\n")[0][:500]
    if _REAPPLYING.match(subject):
        return None
    if _REVERTING.match(subject) or _STATED_REVERT.search(message):
        return sources.REVERT
    is_a_fix = _FIXING.search(subject) or _SAYS_IT_FIXES.search(message)
    return sources.FIX if is_a_fix and not _NO_BUG.search(subject) else None


def undoes_or_redoes(message: str) -> bool:
    """Whether a commit says that it is a revert, or that it brings a reverted change back."""
    return purpose(message) == sources.REVERT or bool(_REAPPLYING.match(message.strip()))


def _is_bot(commit: Commit) -> bool:
    name = commit.author[:200]
    is_named = _BOT.search(name) or _NAMED_BOT.match(f"{name} <{commit.email[:200]}>")
    return bool(is_named) and not _AGENT.search(name)


def named_commits(commit: Commit) -> list[Reference]:
    """Its links to the commits that it reverts or cites. Their hashes may still be short."""
    subject = commit.message.partition("\n")[0]
    undone = _STATED_REVERT.findall(commit.message) + _REVERT.findall(subject)
    cited = [each for each in _HASH.findall(commit.message)[:_MOST_NAMED] if each not in undone]
    relation, mention = undoing(subject), extracts.shorten(subject, 200)
    return [
        *(Reference(relation, f"entry:{each}", mention) for each in undone),
        *(Reference(mentions.REFERENCES, f"entry:{each}", mention) for each in cited),
    ]


def undoing(subject: str) -> str:
    """The relation of a revert to what it undoes. One that does so in part only amends it."""
    return mentions.AMENDS if _IN_PART.search(re.sub('".*"', "", subject)) else sources.REVERTS


def _pull_requests(commits: Sequence[Commit]) -> tuple[dict[str, int], dict[str, list[Commit]]]:
    """Each commit's pull request, and the commits that each pull request's merge brought in."""
    by_hash = {commit.hash: commit for commit in commits}
    pulls, members = dict[str, int](), defaultdict[str, list[Commit]](list)
    seen = set[str]()
    # A line of first parents is claimed whole before its branches are, oldest merge first.
    waiting: list[tuple[str, Commit | None]] = [(commit.hash, None) for commit in commits[:1]]
    while waiting:
        name, merge = waiting.pop()
        while (commit := by_hash.get(name)) and name not in seen:
            seen.add(name)
            subject = commit.message.partition("\n")[0]
            own = _MERGED.match(subject) if len(commit.parents) > 1 else _SQUASHED.search(subject)
            if own or merge:
                pulls[name] = int(own[1]) if own else pulls[merge.hash if merge else ""]
            if merge and len(commit.parents) < 2:
                members[merge.hash].append(commit)
            waiting += [(parent, commit if own else merge) for parent in commit.parents[1:]]
            name = commit.parents[0] if commit.parents else ""
    return pulls, members
