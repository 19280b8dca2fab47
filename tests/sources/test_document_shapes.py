"""What is read from one document, and what follows from several. No graph is needed."""

import pytest

from tests.sources.conftest import record
from threadgraph.domain import times
from threadgraph.sources.documents import reading, resolving, selection
from threadgraph.sources.documents.reading import Birth


@pytest.fixture
def read(tmp_path):
    def read_all(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return [
            reading.read(tmp_path / path, path, beside and tmp_path / beside, Birth(path, 0, "Git"))
            for path, beside in selection.with_sidecars(list(files)).items()
        ]

    return read_all


@pytest.fixture
def links(read):
    def between(files):
        profiles = [each.profile for each in read(files)]
        number = {each.entry_ids[0]: each.number for each in profiles}
        return sorted(
            (number[source], link.relation, number[link.target.removeprefix("entry:")])
            for source, found in resolving.links(profiles).items()
            for link in found
        )

    return between


RST_TABLE = """Use queues
##########

.. list-table::

   * - Status
     - Rejected
   * - Authors
     - Ada <ada@example.invalid>, Bo
   * - Created
     - 2021-03-04

Text.
"""
SHAPES = {
    "nygard": {
        "x/0001-q.md": "# Use queues\n\nDate: 4 March 2021\nDeciders: Ada, Bo\n\n"
        "## Status\n\nRejected.\n\n## Decision\n"
    },
    "list": {
        "x/q.md": "# Use queues\n\n* **Status:** rejected\n"
        "* Deciders: @Ada, @Bo\n* Date: 2021-03-04\n\n"
        "## Decision Outcome\n"
    },
    "bold, no colon": {
        "x/7-q.md": "# Use queues\n\n**Date** 2021-03-04\n\n**Status** Rejected\n\n"
        "**Authors** Ada, Bo\n"
    },
    "front matter": {
        "adr/q.md": "---\nstatus: Rejected\ndate: 2021-03-04\n"
        "authors: [Ada, Bo]\n---\n# Use queues\n"
    },
    "table down": {
        "x/7-q.md": "# Use queues\n\n| | |\n|-|-|\n| Status | REJECTED |\n"
        "| Date | 2021/03/04 |\n| Authors | Ada, Bo |\n"
    },
    "table across": {
        "x/7-q.md": "# Use queues\n\n| Status | Date | Authors |\n|-|-|-|\n"
        "| Rejected | March 4, 2021 | Ada, Bo |\n"
    },
    "rst table": {"x/oep-0007.rst": RST_TABLE},
    "rst fields": {
        "x/0007.rst": "Use queues\n==========\n\n:Status: Rejected\n"
        ":Authors: Ada, Bo\n:Date: 2021-03-04\n"
    },
    "email headers": {
        "x/q.rst": "XEP: 7\nPEP: 7\nTitle: Use queues\nAuthor: Ada <a@b.c>,\n"
        "        Bo\nStatus: Rejected\nCreated: 04-Mar-2021\n\n"
        "Abstract\n========\n"
    },
    "asciidoc": {
        "x/q.adoc": ":author: Ada, Bo\n:date: 2021-03-04\n\n= Use queues\n\n"
        "== Decision\n\nYes.\n\n== Status\n\nRejected\n"
    },
    "yaml beside": {
        "x/7-q/README.md": "# Use queues\n",
        "x/7-q/kep.yaml": "status: rejected # or not\ncreation-date: 2021-03-04\n"
        "authors:\n- '@Ada'\n- '@Bo'\n",
    },
}
SAVED = {
    "plain": str.encode,
    "windows": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_record_is_known_by_its_shape(read, shape, saved):
    [(thread, profile)] = read({name: SAVED[saved](text) for name, text in SHAPES[shape].items()})
    [entry] = thread.entries
    assert (entry.entry_type, entry.title, entry.agent) == ("Decision", "Use queues", "Ada, Bo")
    assert (times.to_text(entry.instant)[:10], profile.standing) == ("2021-03-04", "rejected")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("adr/template.md", record("Title", "Superseded by [2](0002-b.md)")),
        ("adr/0000-template.md", record("Title")),
        ("adr/new.md", record("Title", "{proposed | accepted | superseded by}")),
        ("adr/README.md", record("ADRs", "proposed, accepted, rejected, deprecated, etc.")),
        ("blog/post.md", "---\nstatus: draft\ndate: 2020-01-01\n---\n# Holidays\n"),
        ("README.md", "# App\n\n```\n## Status\n\nAccepted\n\n## Decision\n## Context\n```\n"),
    ],
)
def test_other_pages_are_no_decisions(read, name, text):
    assert read({name: text})[0].thread.entries[0].entry_type == "Note"


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("~~Accepted~~ Deprecated", "rejected"),
        ("Proposed 2020-01-01\n\nAccepted 2020-02-01", "current"),
        ("Accepted\n\nAmended by a later one", "current"),
        ("Accepted, superseded by another team's", "superseded"),
        ("Accepted\n\nProposed by Ada", "current"),
        ("Partly superseded", "amended"),
        ("Work in progress", "proposed"),
        (
            "Accepted\n\n> This ADR has been superseded by [one](https://else.invalid/x).",
            "superseded",
        ),
    ],
)
def test_a_status_gives_a_standing(read, status, expected):
    assert read({"0001-use-templates.md": record("T", status)})[0].profile.standing == expected


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("Superseded by [B](0002-b.md)", "", "supersedes"),
        ("Superceded by ADR-2", "", "supersedes"),
        ("Replaced by 0002", "", "supersedes"),
        ("⌛️ Superseded [0002](0002-b.md)", "", "supersedes"),
        ("Superseded by [ADR 1](0001-b.html)", "", "supersedes"),
        ("Replaced (see [B](./0002-b.md#decision))", "", "supersedes"),
        ("Accepted\n\nSuperseded-By: 2", "", "supersedes"),
        ("Deprecated in favour of `0002-b.md`", "", "supersedes"),
        ("Accepted", "Supersedes [1. A](0001-a.md)", "supersedes"),
        (
            "Accepted",
            "This decision replaces [the first][a].\n\n[a]: ../adr/0001-a.md",
            "supersedes",
        ),
        ("Accepted", "ADR 1 is superseded by this ADR.", "supersedes"),
        ("Accepted", "This ADR in part supersedes ADR-0001.", "amends"),
        ("Accepted", "This ADR supersedes the limits in ADR-0001.", "amends"),
        ("Accepted", "This ADR replaces ADR-0001 with respect to ports.", "amends"),
        ("Accepted", "Amends [A](0001-a.md)", "amends"),
        ("Partially superseded", "Supersedes [A](0001-a.md)", "amends"),
        ("Accepted", "This ADR does not supersede ADR-0001.", "references"),
        ("Accepted", "If it works, this ADR supersedes ADR-0001.", "references"),
        ("Accepted", "This ADR supersedes ADR-0001 once the migration ends.", "references"),
        ("Accepted", "This ADR supersedes ADR-0009, and ADR-0001 still applies.", "references"),
        ("Accepted", "Does this mean that it supersedes ADR-0001?", "references"),
        ("Accepted", "The cron job replaces the script of ADR-0001.", "references"),
        ("Accepted", "ADR-0009 supersedes ADR-0001.", "references"),
        ("Accepted", "Supersedes: N/A", None),
        ("Accepted", "This ADR replaces 1 script.", None),
        ("Accepted", "`Supersedes ADR-0001`\n\n```\nSupersedes ADR-0001\n```", None),
        ("Accepted", "<!-- Supersedes ADR-0001 -->", None),
        ("Accepted", "Supersedes RFC 1", None),
        (
            "Accepted",
            "Supersedes [ADR-1](https://github.com/x/y/blob/main/adr/0001-other.md)",
            None,
        ),
    ],
)
def test_replacements(links, old, new, relation):
    found = links({"adr/0001-a.md": record("A", old), "adr/0002-b.md": record("B", text=new)})
    assert [each for each in found if each[0] == 2] == [(2, relation, 1)] * bool(relation)


@pytest.mark.parametrize("status", ["Proposed", "Rejected"])
def test_what_is_not_in_force_retires_nothing(links, status):
    files = {"1-a.md": record("A"), "2-b.md": record("B", status, "Supersedes [A](1-a.md)")}
    assert links(files) == [(2, "references", 1)]


def test_roles_macros_and_yaml_name_their_targets(links):
    assert links(
        {
            "p/pep-0001.rst": ".. _the first:\n\nA\n=\n\n:Status: Final\n",
            "p/pep-0002.rst": "B\n=\n\n:Status: Final\n:Replaces: :ref:`it <The First>`\n\n"
            "As in :pep:`3`.\n",
            "p/pep-0003.adoc": "= C\n:status: accepted\n\n"
            "This PEP supersedes xref:pep-0004/README.md[D].\n",
            "p/pep-0004/README.md": "# D\n",
            "p/pep-0004/pep.yaml": "status: final\nreplaces:\n  - n/a\n  - /p/pep-0002.rst\n",
        }
    ) == [(2, "references", 3), (2, "supersedes", 1), (3, "supersedes", 4), (4, "supersedes", 2)]


def test_a_number_means_the_nearest_record_or_none(read):
    files = {f"{team}/adr/0001-a.md": record("A") for team in ("web", "api")}
    files |= {
        f"{team}/adr/0002-b.md": record("B", text="Supersedes ADR-1") for team in ("web", "ops")
    }
    profiles = {each.profile.path: each.profile for each in read(files)}
    [(source, [link])] = resolving.links(list(profiles.values())).items()
    assert source == profiles["web/adr/0002-b.md"].entry_ids[0]
    assert link.target == f"entry:{profiles['web/adr/0001-a.md'].entry_ids[0]}"


@pytest.mark.parametrize(
    ("name", "heading"), [("a.md", "## {}\n"), ("a.rst", "{}\n-------\n"), ("a.adoc", "== {}\n")]
)
def test_the_sections_of_a_long_page_hold_every_line(read, name, heading):
    text = "".join(f"{heading.format(f'Part {n}')}\n{'word ' * 200}\n\n" for n in range(5))
    entries = read({name: text})[0].thread.entries
    assert "".join(entry.body for entry in entries) == text
    lines = text.split("\n")
    assert ["Part 4" in lines[e.fields["source_line"] - 1] for e in entries] == [False] * 4 + [True]


def test_rst_includes_no_file_and_bad_yaml_is_named(read, tmp_path):
    (tmp_path / "secret").write_text("Status\n======\n\nRejected\n")
    rst, bad = read(
        {
            "1-a.rst": f".. include:: {tmp_path}/secret\n",
            "1-b.md": "---\nstatus: rejected\na: [\n---\n",
        }
    )
    assert rst.profile.standing == "current"
    assert (bad.profile.standing, "not valid YAML" in bad.profile.problems[0]) == ("rejected", True)


def test_a_proposal_named_for_its_series_needs_no_status(read):
    page = "# Drop the proxy\n\n## Problem\n\nIt is slow.\n"
    found = read({"rfc-031-proxy.md": page, "031-notes.md": page})
    assert {each.profile.path for each in found if each.profile.is_decision} == {"rfc-031-proxy.md"}


def test_a_large_yaml_file_beside_a_page_does_not_hide_it(read):
    (page,) = read({"api.md": "# API\n\nWords.", "api.yaml": "a: b\n" * 20_000})
    assert "Words." in page.thread.entries[0].body
