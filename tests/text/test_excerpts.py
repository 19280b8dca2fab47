"""Which words of a text an answer quotes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadgraph.text import passages, prose, terms, trailers
from threadgraph.text.excerpts import Excerpt, Wanted, shares_by_rarity

RECORD = """# 7. Keep jobs in Postgres

Date: 2026-02-03

## Status

Accepted

## Context

<!-- Describe the forces at play. -->
Jobs wait in [a list](https://example.invalid/list_(old)) today. The nightly run takes an hour.

## Options

The first was a broker of our own. We turned it down because two people cannot run a cluster.

The second was to poll the mail server. We turned it down as it drops mail after a day.

## Consequences

Each worker holds a connection. The table is swept on Sundays.
"""
COMMIT = """Pin the parser

The parser is now pinned to its last major version. The lock file is made again. Later
versions drop comments, so saved settings would lose them.

- [x] Tests were added

Reviewed-By: A Reviewer <a@example.invalid>
PR-URL: https://example.invalid/pull/3
Closes #12
"""


def excerpt(title, body, question, length=600):
    shares = shares_by_rarity(dict.fromkeys(terms.query_terms(question), 1.0))
    return Excerpt(title, body, Wanted(shares, reason="why" in question)).text(length)


@pytest.mark.parametrize("saved", [str, lambda text: text.replace("\n", "\r\n")])
def test_an_excerpt_is_prose(saved):
    assert excerpt("Keep jobs in Postgres", saved(RECORD), "jobs").startswith(
        "Jobs wait in a list today. The nightly run takes an hour. The first was"
    )
    assert excerpt("Pin the parser", saved(COMMIT), "parser") == (
        "The parser is now pinned to its last major version. The lock file is made again. "
        "Later versions drop comments, so saved settings would lose them."
    )


def test_with_little_room_it_is_the_reason_or_the_option_that_was_asked_about():
    assert excerpt("Pin the parser", COMMIT, "why is the parser pinned", 70) == (
        "Later versions drop comments, so saved settings would lose them."
    )
    assert excerpt("Keep jobs in Postgres", RECORD, "why not poll the mail server", 100) == (
        "The second was to poll the mail server. We turned it down as it drops mail after a day."
    )


def test_another_options_reason_is_left_out_though_there_is_room():
    said = excerpt("Keep jobs in Postgres", RECORD, "why not poll the mail server")
    assert "drops mail" in said and "cluster" not in said


def test_a_squashed_commit_does_not_repeat_its_title():
    body = "Drop the cache. (#12)\n\n* Drop the cache.\n\nIt served stale prices."
    assert excerpt("Drop the cache. (#12)", body, "why cache") == "It served stale prices."


def test_code_and_rows_keep_their_lines_and_a_gap_is_marked():
    body = "First we wait.\n\n```sh\n# all\nmake **/*.c\n```\n| a | b |\n|---|---|\n1. Ship it\n"
    assert (
        excerpt("", body, "x") == "First we wait.\n  # all\n  make **/*.c\n  | a | b |\n  Ship it"
    )
    assert excerpt("", body, "wait ship", 25) == "First we wait. … Ship it"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("See [the **plan**][1] ![a chart](c.png) now[^2].", "See the plan now."),
        ("See `the plan <https://example.invalid>`_ and :ref:`x`.", "See the plan and `x`."),
        ("See https://example.invalid[the plan].", "See the plan."),
        ('A <a href="x.html">plan</a> keeps each <br> tag.', "A plan keeps each <br> tag."),
        ("Use `a[0](x)`, rows[i][j] and 2**3**4.", "Use `a[0](x)`, rows[i][j] and 2**3**4."),
    ],
)
def test_link_syntax_is_left_out_and_code_is_not(written, read):
    assert prose.plain(written) == read


@pytest.mark.parametrize(
    "line",
    [
        "Trade-off: it is slower.",
        "Fixes the leak in #12.",
        "Follow-up: we must ask them.",
        "Caused by: a full disk",
    ],
)
def test_prose_that_looks_like_a_trailer_is_kept(line):
    assert not trailers.is_one(line)


@pytest.mark.parametrize("body", ["Status: blocked on legal", "It stops at `<!--` and fails."])
def test_what_only_looks_like_a_template_is_still_shown(body):
    assert excerpt("News", body, "news") == body


def test_trailers_and_a_repeated_title_are_not_embedded():
    (embedded,) = passages.to_embed("Pin the parser", COMMIT)
    assert embedded == COMMIT.partition("\n\nReviewed")[0]


pieces = [
    "\n",
    "\n\n",
    "```\n",
    "# ",
    "- ",
    "| ",
    "> ",
    "    ",
    "word ",
    "This. ",
    ":",
    "<!--",
    "=" * 5,
]


@given(st.lists(st.sampled_from(pieces), max_size=40), st.integers(1, 60), st.integers(20, 300))
def test_any_text_has_an_excerpt_of_about_the_length(parts, repeats, length):
    body = "".join(parts) * repeats
    said = excerpt("", body, "why word", length)
    assert bool(said) == bool(body.strip())
    assert len(" ".join(said.split())) <= 2 * length + 30
