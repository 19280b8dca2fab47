"""The decision log as one HTML file with no script, to publish."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from markdown_it import MarkdownIt

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.graph.export import page
from threadgraph.results.answers import LoggedDecision
from threadgraph.text import addresses
from threadgraph.text.controls import inert

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; }
article { padding: 0.2rem 0 0.8rem; border-top: 1px solid #8884; }
article > h3 { margin-bottom: 0.2rem; }
article > p { margin: 0.2rem 0; }
.about, summary, .dead > h3 { color: light-dark(#5b6472, #9aa4b5); }
.dead > h3 { text-decoration: line-through; }
.standing { color: light-dark(#b3372c, #ff9d92); font-weight: 600; }
summary { cursor: pointer; }
details :is(h1, h2, h3) { font-size: 1rem; }
pre, table { display: block; overflow-x: auto; }
"""


def render(log: Sequence[LoggedDecision], project: str) -> str:
    policy = f"default-src 'none'; style-src {page.allowed(_STYLE)}; base-uri 'none'"
    title = escape(f"Decisions of {project}")
    holding = sum(each.entry.standing in standing.IN_FORCE for each in log)
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n<h1>{title}</h1>",
        f'<p class="about">{holding:,} of {len(log):,} are in force. The newest come first.</p>',
    ]
    # An entry's HTML stays text, and it can load nothing.
    markdown = MarkdownIt("js-default", {"breaks": True}).disable(["image", "reference"])
    for year, of_year in groupby(log, lambda each: each.entry.timestamp[:4]):
        lines.append(f"<h2>{escape(year)}</h2>")
        for each in of_year:
            article = "\n".join(_article(each, markdown))
            # As in every export, only what the team wrote itself keeps its e-mail addresses.
            lines.append(addresses.masked(article) if each.entry.source_kind else article)
    return inert("\n".join(lines) + "\n")


def _article(decision: LoggedDecision, markdown: MarkdownIt) -> Iterator[str]:
    entry = decision.entry
    place = sources.location(entry.source_kind, entry.source_ref, None) or entry.thread_topic
    look = "dead" if entry.standing in standing.DEAD else "live"
    yield f'<article id="{escape(entry.id)}" class="{look}">'
    yield f'<h3 dir="auto">{escape(entry.title or decision.gist)}</h3>'
    yield f'<p class="about">{escape(" · ".join([entry.timestamp[:10], entry.agent, place]))}</p>'
    if entry.standing != standing.CURRENT:
        note = escape(entry.standing_note[:1].upper() + entry.standing_note[1:])
        if entry.standing_by:
            note = f'<a href="#entry:{escape(entry.standing_by[0])}">{note}</a>'
        yield f'<p class="standing">{note}</p>'
    for older in decision.replaced:
        link = f'<a href="#{escape(older.id)}">{escape(older.title)}</a>'
        yield f"<p>{older.relation.title()} {link}</p>"
    yield f'<p dir="auto">{escape(decision.gist)}</p>'
    yield f"<details><summary>The whole text</summary>{markdown.render(entry.body)}</details>"
    yield "</article>"
