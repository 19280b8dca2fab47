"""How each kind of result looks on a terminal."""

from threadgraph.cli.output import cell, thread_byline
from threadgraph.cli.screen import STANDING_STYLES, Cell, Screen, ago
from threadgraph.domain import sources
from threadgraph.results.answers import DecisionLog, FileTree, Hit, SearchResults, Table
from threadgraph.results.nodes import Entry, Thread, ThreadList, ThreadPage


def threads(screen: Screen, found: ThreadList) -> None:
    rows: list[list[Cell]] = [
        [
            (each.topic, "cyan"),
            (each.title, "bold" if each.has_news else ""),
            (each.status, _style_of(each)),
            each.ball,
            (ago(each.last_updated), "dim"),
        ]
        for each in found.threads
    ]
    if rows:
        screen.table(["TOPIC", "TITLE", "STATUS", "BALL", "UPDATED"], rows, whole=1)


def thread(screen: Screen, page: ThreadPage) -> None:
    each = page.thread
    screen.prose(each.title, "bold underline")
    about = [each.topic, each.status, f"ball: {each.ball}"]
    screen.prose(" · ".join([*about, "archived"] if each.archived else about), "dim")
    for one in page.entries:
        entry(screen, one)


def entry(screen: Screen, found: Entry) -> None:
    screen.heading(found)
    screen.markdown(found.body)
    for version in reversed((found.history or [])[:-1]):
        screen.gap()
        screen.prose(f"Earlier wording, {ago(version.timestamp)}: {version.title}", "bold dim")
        screen.markdown(version.body)


def hits(screen: Screen, found: SearchResults, query: str) -> None:
    screen.prose(opening(found), "yellow")
    for place, hit in enumerate(found.results, 1):
        if hit.entry:
            title = hit.entry.title or f"In {hit.entry.thread_topic}"
            title += f": {hit.section}" if hit.section and hit.section not in title else ""
            screen.heading(hit.entry, title=f"{place}. {title}", line=hit.line, query=query)
            screen.prose(hit.note, "yellow", indent=2)
        elif hit.thread:
            screen.gap()
            screen.prose(f"{place}. {hit.thread.title}", "bold", query=query)
            screen.prose(thread_byline(hit.thread), "dim", indent=2)
        elif hit.record:
            screen.gap()
            screen.prose(f"{place}. {hit.record.task or 'Remembered'}", "bold", query=query)
            screen.prose(f"{ago(hit.record.timestamp)} · {hit.record.id}", "dim", indent=2)
        screen.prose(quoted(hit), indent=2, query=query)


def opening(found: SearchResults) -> str:
    return f"{found.note} These are only near it:" if found.note and found.results else found.note


def quoted(hit: Hit) -> str:
    """What to show under a hit's title. It is empty if it would only repeat that."""
    if hit.thread:
        return hit.thread.summary
    return "" if hit.entry and hit.passage == hit.entry.title else hit.passage


def decisions(screen: Screen, found: DecisionLog) -> None:
    rows: list[list[Cell]] = [
        [
            (each.entry.entry_id[:14], "dim"),
            ago(each.entry.timestamp),
            (each.entry.standing, STANDING_STYLES[each.entry.standing]),
            each.entry.title or each.gist,
            (each.area, "cyan"),
        ]
        for each in found.decisions
    ]
    columns = ["ID", "DECIDED", "STANDING", "TITLE", "AREA"]
    if rows:
        shown = len(columns) - 1 if screen.width < 100 else len(columns)
        screen.table(columns[:shown], [row[:shown] for row in rows], whole=3)


def files(screen: Screen, found: FileTree) -> None:
    rows: list[list[Cell]] = [
        [
            (f"{each.path}/" if each.is_folder else each.path, "cyan"),
            str(each.decisions or ""),
            f"{each.commits:,}",
            ", ".join(person.name for person in each.people),
        ]
        for each in found.items
    ]
    screen.table(["PATH", "DECISIONS", "COMMITS", "PEOPLE"], rows, whole=1)


def table(screen: Screen, found: Table) -> None:
    screen.table(found.columns, ([*map(cell, row)] for row in found.rows))


def _style_of(each: Thread) -> str:
    if each.is_closed or each.status == sources.NO_STATUS:
        return "dim"
    return "red" if each.status in ("BLOCKED", "REJECTED") else "green"
