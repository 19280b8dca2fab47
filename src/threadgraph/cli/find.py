"""The commands that find things."""

import textwrap
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from threadgraph.cli.frame import Call, CodeBranch, command
from threadgraph.cli.output import counted, entry_heading, one_line, paragraphs, warn
from threadgraph.errors import InputError
from threadgraph.model.answers import Hit, SearchResults

_TIME_HELP = "A date, a time, or an age such as 7d."
_TEXT_WIDTH = 96


def _search_command(
    name: str | None, baseline: str | None, default_mode: str, *examples: str
) -> None:
    """Watercooler's spelling differs only in its defaults: keywords, and JSON."""

    @command(name, *examples, baseline=baseline)
    def search(
        call: Call,
        words: Annotated[
            list[str] | None,
            Argument(metavar="[QUERY]", help='A question, words, or a "quoted phrase".'),
        ] = None,
        query: Annotated[str | None, Option(help="The same, as a flag.")] = None,
        mode: Annotated[str, Option(help="keyword, semantic or hybrid.")] = default_mode,
        semantic: Annotated[bool, Option("--semantic", help="Short for --mode semantic.")] = False,
        similar_to: Annotated[
            str | None, Option(help="Find entries like the one with this id.")
        ] = None,
        thread_topic: Annotated[str | None, Option(help="Only in this thread.")] = None,
        thread_status: Annotated[
            str | None, Option(help="Only in threads with this status.")
        ] = None,
        role: Annotated[str | None, Option(help="Only entries written in this role.")] = None,
        entry_type: Annotated[
            str | None, Option("--entry-type", "--type", help="Only entries of this type.")
        ] = None,
        agent: Annotated[str | None, Option(help="Only by agents whose name holds this.")] = None,
        start_time: Annotated[str | None, Option(help=f"Only from then on. {_TIME_HELP}")] = None,
        end_time: Annotated[str | None, Option(help=f"Only until then. {_TIME_HELP}")] = None,
        code_branch: CodeBranch = None,
        limit: Annotated[int, Option(help="Show at most this many.")] = 10,
        explain: Annotated[
            bool, Option("--explain", help="Show each signal's share of the score.")
        ] = False,
    ) -> None:
        """Find entries and threads. With no query, the filters alone choose them."""
        filters = {
            "thread_topic": thread_topic,
            "thread_status": thread_status,
            "role": role,
            "entry_type": entry_type,
            "agent": agent,
            "start_time": start_time,
            "end_time": end_time,
            "code_branch": code_branch,
        }
        if query is None and not (words or similar_to or any(filters.values())):
            raise InputError(
                "Give a query, --similar-to, or a filter such as --entry-type Decision."
            )
        call.as_json = call.as_json or baseline is not None
        text = " ".join([*(words or ()), *filter(None, [query])])
        found = call.memory.search(
            text,
            mode=mode,
            semantic=semantic,
            limit=limit,
            similar_to=similar_to,
            explain=explain,
            **filters,
        )
        call.show(found, _result_lines)


_search_command(
    "search",
    None,
    "hybrid",
    "'why did we pick GraphQL?'",
    "cache --entry-type Decision --start-time 30d",
)
_search_command(None, "search", "keyword", "--query authentication --role planner")


@command("recall", "'how do we handle sessions?' --budget 800")
def recall(
    call: Call,
    words: Annotated[list[str], Argument(metavar="QUERY", help="What the prompt is about.")],
    budget: Annotated[int, Option(help="The most tokens to use.")] = 2000,
) -> None:
    """Print the facts, lessons and passages that bear on a question, ready for a prompt."""
    found = call.show(
        call.memory.recall(" ".join(words), budget=budget),
        lambda each: [each.text] if each.text else [],
    )
    if not found.items and not call.as_json:
        warn("Nothing is known about that, or none of it fits the budget.")


def _result_lines(found: SearchResults) -> Iterator[str]:
    if not found.results:
        warn("Nothing matches.")
    return paragraphs(_numbered(place, hit) for place, hit in enumerate(found.results, 1))


def _numbered(place: int, hit: Hit) -> list[str]:
    first, *rest = _hit_lines(hit)
    return [f"{place}. {first}", *(f"   {line}" for line in rest)]


def _hit_lines(hit: Hit) -> Iterator[str]:
    if hit.entry:
        yield from entry_heading(hit.entry)
    if hit.thread:
        yield one_line(hit.thread.title)
        size = counted(hit.thread.entry_count, "entry", "entries")
        yield one_line(f"Thread {hit.thread.topic} · {hit.thread.status} · {size}")
    text = one_line(hit.thread.summary if hit.thread else hit.passage)
    yield from textwrap.wrap(text, _TEXT_WIDTH, break_long_words=False, break_on_hyphens=False)
    if hit.signals:
        shares = sorted(hit.signals.items(), key=lambda pair: -pair[1])
        listed = ", ".join(f"{name} {share:.2f}" for name, share in shares)
        yield f"Score {hit.score:.2f}: {listed}"
