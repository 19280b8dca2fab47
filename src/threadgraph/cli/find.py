"""The commands that find things."""

import textwrap
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

from threadgraph.api.memory import Memory
from threadgraph.cli import views
from threadgraph.cli.command import Call, command_for
from threadgraph.cli.output import entry_heading, one_line, paragraphs, thread_byline, warn
from threadgraph.errors import InputError
from threadgraph.results.answers import Hit, SearchResults

_Words = Annotated[
    list[str] | None, Argument(metavar="[QUERY]", help='A question, words, or a "quoted phrase".')
]
_Query = Annotated[str | None, Option(help="The same, as a flag.")]
_NO_FILTERS = ("mode", "semantic", "limit", "explain")
_TEXT_WIDTH = 96


@command_for(Memory.search)
def search(call: Call, words: _Words = None, query: _Query = None, **given: Any) -> None:
    chooses = any(value for name, value in given.items() if name not in _NO_FILTERS)
    if query is None and not (words or chooses):
        raise InputError("Give a query, --similar-to, or a filter such as --entry-type Decision.")
    text = " ".join([*(words or ()), *filter(None, [query])])
    found = call.memory.search(text, **given)
    if call.as_json and found.note:
        warn(found.note)
    is_plain = given["explain"] or not found.results
    call.show(found, _result_lines, None if is_plain else partial(views.hits, query=text))


@command_for(Memory.search, "baseline-graph search", defaults={"mode": "keyword"})
def baseline_search(call: Call, words: _Words = None, query: _Query = None, **given: Any) -> None:
    """Search with Watercooler's defaults: by keywords, and printing JSON."""
    call.as_json = True
    search(call, words, query, **given)


@command_for(Memory.recall, omit=["query"])
def recall(
    call: Call,
    words: Annotated[list[str], Argument(metavar="QUERY", help="What the prompt is about.")],
    **given: Any,
) -> None:
    found = call.memory.recall(" ".join(words), **given)
    call.show(found, lambda _: [found.text] if found.text else [])
    if not (found.text or call.as_json):
        warn("Nothing fits the budget.")


def _result_lines(found: SearchResults) -> Iterator[str]:
    if not (found.results or found.note):
        warn("Nothing matches.")
    opening = [[one_line(views.opening(found))]] if found.note else []
    numbered = (_numbered(place, hit) for place, hit in enumerate(found.results, 1))
    return paragraphs([*opening, *numbered])


def _numbered(place: int, hit: Hit) -> list[str]:
    first, *rest = _hit_lines(hit)
    return [f"{place}. {first}", *(f"   {line}" for line in rest)]


def _hit_lines(hit: Hit) -> Iterator[str]:
    if hit.entry:
        title, *about = entry_heading(hit.entry, hit.line)
        is_named = not hit.section or hit.section in hit.entry.title
        yield from (title if is_named else one_line(f"{title}: {hit.section}"), *about)
    if hit.note:
        yield one_line(hit.note)
    if hit.thread:
        yield from (one_line(hit.thread.title), thread_byline(hit.thread))
    if hit.record:
        kind = "Lesson" if hit.record.kind == "procedural" else "Episode"
        yield one_line(f"{kind}: {hit.record.task}" if hit.record.task else kind)
        yield f"{hit.record.timestamp[:10]} · {hit.record.id}"
    text = one_line(views.quoted(hit))
    yield from textwrap.wrap(text, _TEXT_WIDTH, break_long_words=False, break_on_hyphens=False)
    if hit.signals:
        shares = sorted(hit.signals.items(), key=lambda pair: -pair[1])
        listed = ", ".join(f"{name} {share:.2f}" for name, share in shares)
        yield f"Score {hit.score:.2f}: {listed}"
