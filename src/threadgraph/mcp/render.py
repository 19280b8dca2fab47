"""Threads, entries, facts and paths, given as JSON values, in few words for a model to read."""

from typing import Any

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.values import times

Json = dict[str, Any]

_LONGEST_TITLE = 200
_LONGEST_EXCERPT = 700


def brief(text: str, most: int = _LONGEST_TITLE) -> str:
    line = " ".join(text[: most * 4].split())
    return line if len(line) <= most and len(text) <= most * 4 else f"{line[:most]}…"


def thread_line(thread: Json) -> str:
    state = f"{brief(thread['status'])}, ball: {brief(thread['ball'])}"
    size = (
        f"entries: {thread['entry_count']}, updated {times.to_the_minute(thread['last_updated'])}"
    )
    return f"{thread['topic']}: {brief(thread['title'])} ({state}, {size})"


def entry_heading(entry: Json) -> str:
    kind = entry["source_kind"]
    author = ", ".join(filter(None, [entry["agent"], entry["role"]]))
    when = times.to_the_minute(entry["timestamp"])
    lines = [
        f"## {brief(entry['title'], 1000) or '(untitled)'}",
        f"{brief(sources.noun(entry['entry_type'], kind))} by {brief(author)} · {when} · "
        f"{entry['thread_topic']}[{entry['index']}] · entry_id {entry['entry_id']}",
    ]
    if source := sources.location(kind, entry["source_ref"], entry["source_line"]):
        lines.append(f"From {brief(source, 1000)}")
    if entry["standing"] == "unmerged":
        lines.append("Unmerged: it is from another branch, and does not hold in this checkout.")
    elif mark := brief(entry["standing_note"], 500):
        lines.append(mark[0].upper() + mark[1:])
    return "\n".join(lines)


def whole_entry(entry: Json) -> str:
    return f"{entry_heading(entry)}\n\n{entry['body']}"


def entry_excerpt(entry: Json) -> str:
    return f"{entry_heading(entry)}\n{entry['excerpt']}"


def excerpted(entry: Json, passage: str = "") -> Json:
    """An excerpt stands in for the body, which `read_entry` gives."""
    excerpt = brief(passage or entry["summary"] or entry["body"], _LONGEST_EXCERPT)
    return {key: value for key, value in entry.items() if key != "body"} | {"excerpt": excerpt}


def hit(found: Json) -> str:
    if found["entry"]:
        return "\n".join(
            filter(None, [entry_excerpt(found["entry"]), brief(found.get("note", ""), 500)])
        )
    if record := found.get("record"):
        return f"## Remembered {record['timestamp'][:10]} [{record['id']}]\n{record['text']}"
    return f"## Thread {thread_line(found['thread'])}"


def change_lines(change: Json) -> str:
    former = " in ".join(filter(None, [change["old_name"], change["old_path"]]))
    what = f"{change['kind']} from {brief(former)}" if former else change["kind"]
    about = f"{change['commit'][:12]} {change['timestamp'][:10]} {brief(change['author'])}, {what}"
    more = (brief(change[key], _LONGEST_EXCERPT) for key in ("standing_note", "reason"))
    return "\n  ".join([f"- {about}: {brief(change['title'])}", *filter(None, more)])


def finding_lines(finding: Json) -> str:
    cited = (f"{e['id']} {e['timestamp'][:10]} {brief(e['title'])}" for e in finding["evidence"])
    heading = f"- {brief(finding['path'])}:{finding['line']} {finding['headline']}"
    return "\n  ".join([heading, *cited, f"> {brief(finding['reason'], _LONGEST_EXCERPT)}"])


def fact_line(fact: Json) -> str:
    latest = fact["sources"][-1]
    marks = dict.fromkeys(each for each in (fact["status"], fact["standing"]) if each != "current")
    noted = "".join(f", {mark}" for mark in marks)
    reason = "" if fact["reason"] in latest["quote"] else f" Why: {brief(fact['reason'])}"
    return (
        f"- {fact['subject']} {fact['predicate']} {fact['object']} (weight {fact['weight']}"
        f'{noted}): "{brief(latest["quote"])}" [{latest["id"]}, {latest["timestamp"][:10]}]{reason}'
    )


def path_lines(path: Json) -> str:
    lines = []
    for node, edge in zip(path["nodes"], [*path["edges"], None], strict=False):
        lines.append(
            f"{node['id']}  {brief(node['label'])}{standing.mark_of(node['properties'])}".rstrip()
        )
        if edge:
            arrow = f"-{edge['type']}->" if edge["source"] == node["id"] else f"<-{edge['type']}-"
            lines.append(f"  {arrow} {brief(edge['why'])}".rstrip())
    return "\n".join(lines)
