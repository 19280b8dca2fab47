"""What is read from one document, and what follows from several. No graph is needed."""

from types import SimpleNamespace

import pytest

from tests.sources.conftest import record
from threadgraph.sources.documents import reading, records, resolving, selection
from threadgraph.sources.documents.authorship import Authorship, Stamp
from threadgraph.values import times


@pytest.fixture
def read(tmp_path):
    def read_all(files, committed="2024-01-01"):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        pages = {
            path: reading.parse(tmp_path / path, path, beside and tmp_path / beside)
            for path, beside in selection.with_sidecars(list(files)).items()
        }
        verdicts = dict(records.judge({k: records.shape_of(page) for k, page in pages.items()}))
        added = Stamp(times.parse(committed), "Git")
        found = (reading.document(pages[k], verdicts[k], Authorship(k, added)) for k in pages)
        return [SimpleNamespace(thread=thread, profile=profile) for thread, profile in found]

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
    "toml": {
        "adr/q.md": '+++\ntitle = "Use queues"\nstatus = "rejected"\ndate = 2021-03-04\n'
        'authors = ["Ada", "Bo"]\n+++\n\n## Why\n'
    },
    "no-break spaces": {
        "x/7-q.md": "#\xa0Use\xa0queues\n\nStatus\xa0: rejected | Date: 4\xa0March 2021 | "
        "Authors: Ada, Bo\n"
    },
    "labels alone": {
        "x/7-q.rst": "Use queues\n==========\n\nStatus\n  Rejected\nDate\n  2021-03-04\n"
        "Authors\n  Ada, Bo\n"
    },
    "badge and two columns": {
        "x/7-q.md": "# Use queues ![](https://b.invalid/badge/Status-Rejected-red)\n\n"
        "| Authors | Date |\n|-|-|\n| Ada, Bo | 04/Mar/2021 |\n"
    },
    "asciidoc table": {
        "x/7-q.adoc": "= Use queues\n\nAuthors:: Ada, Bo\n\n|===\n|Status |Date\n\n"
        "|*Rejected* |2021-03-04\n|===\n"
    },
    "french": {
        "x/q.md": "# Use queues\n\n- Statut : Rejetée\n- Date : 4 mars 2021\n"
        "- Auteurs : Ada, Bo\n\n## Contexte\n\n## Décision\n"
    },
    "japanese": {
        "x/7-q.md": "# Use queues\n\n日付：2021年3月4日\n作成者：Ada, Bo\n\n## ステータス\n\n却下\n"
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
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_record_is_known_by_its_shape(read, shape, saved):
    [found] = read({name: SAVED[saved](text) for name, text in SHAPES[shape].items()})
    thread, profile = found.thread, found.profile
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
        ("CONTRIBUTING.md", record("Helping out", "Active")),
        ("decision-index.md", "# All\n\nStatus: Approved\nDate: 2020-01-01\n\n## By team\n"),
        ("adr/ACME-ADR-000-template.md", record("Title")),
        ("adr/0000-vorlage.md", record("Titel")),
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
        ("rough notes, in review", "proposed"),
        ("Not approved", "rejected"),
        ("Not yet accepted", "proposed"),
        ("No longer valid", "rejected"),
        (":no_entry: **WITHDRAWN**", "rejected"),
        ("Draft => Approved => Obsolete", "rejected"),
        ("Proposed, accepted, deprecated (2022-01-05)", "rejected"),
        ("* [ ] Draft\n* [X] Approved\n* [ ] Replaced", "current"),
        ("☐ Accepted ☒ Rejected ☐ Superseded", "rejected"),
        ("- Deprecated\n- Accepted\n- Proposed", "rejected"),
        ("- 2022-05-01: Accepted\n- 2021-01-09: Rejected", "current"),
        ("Rejected on 9 January 2021\nAccepted on May 1, 2022", "current"),
        (
            "| Status | Date |\n|-|-|\n| Withdrawn | 2022-05-01 |\n| Accepted | 2021-01-09 |",
            "rejected",
        ),
        ("| When | What |\n|-|-|\n| 2021-01-09 | Draft |\n| 2022-05-01 | Accepted |", "current"),
        ("Approved. The older client is\ndeprecated by this, and will go.", "current"),
        ("Accepted\n\nRejected options are listed below.", "current"),
        ("Accepted\n\nCron was tried, rejected, and removed.", "current"),
        ("Accepted\n\nSuperseded by: none", "current"),
        ("Accepted <!-- or Rejected -->", "current"),
        ("Akzeptiert\n\nErsetzt ADR-7", "current"),
        ("Aceptada\n\nReemplazada por ADR-7", "superseded"),
        ("Отклонено", "rejected"),
        ("已弃用", "rejected"),
        ("提案中", "proposed"),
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
        ("Remplacé par [B](0002-b.md)", "", "supersedes"),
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


@pytest.mark.parametrize(
    "said", ["Parked for now", "Final comment period", "承認待ち", "Unaccepted"]
)
def test_a_status_that_is_not_understood_is_kept_as_written(read, said):
    stated, other = read({"1-a.md": record("A", f"**{said}**"), "a.md": f"# A\n\nStatus: {said}"})
    assert (stated.thread.status, other.thread.status) == (said, "UNSTATED")
    assert (stated.profile.standing, other.profile.standing) == ("proposed", "current")


def test_the_status_of_an_option_is_not_the_records(read):
    page = record("A", text="### Cron\n\n#### Status\n\nRejected\n\n## State\n\nRemoved")
    assert read({"1-a.md": page})[0].profile.standing == "current"


def days_of(documents):
    return [times.to_text(e.instant)[:10] for each in documents for e in each.thread.entries]


@pytest.mark.parametrize(
    ("written", "committed", "expected"),
    [
        (["October 2019", "Oct , 2019", "10/2019"], "2024-01-01", ["2019-10-01"] * 3),
        (["11/23/19", "23-Nov-19", "20191123", "2019 Nov 23"], "2024-01-01", ["2019-11-23"] * 4),
        (["23 de noviembre de 2019", "23. November 2019"], "2024-01-01", ["2019-11-23"] * 2),
        (["2.3.2019"], "2019-02-03", ["2019-03-02"]),
        (["2/3/2019", "25/3/2019"], "2019-02-03", ["2019-03-02", "2019-03-25"]),
        (["2/3/2019", "3/25/2019"], "2019-03-02", ["2019-02-03", "2019-03-25"]),
        (["2/3/2019"], "2019-02-05", ["2019-02-03"]),
        (["2/3/2019"], "2019-03-05", ["2019-03-02"]),
        (["YYYY-MM-DD", "Sprint 2019", "45/45/2019"], "2024-01-01", ["2024-01-01"] * 3),
    ],
)
def test_a_date_is_settled_by_its_siblings_or_else_its_commit(read, written, committed, expected):
    files = {f"{n}-a.md": record(f"A\n\nDate: {date}") for n, date in enumerate(written, 1)}
    assert days_of(read(files, committed)) == expected


def test_a_stated_title_outranks_a_lesser_heading(read):
    pages = {
        "a.md": '---\ntitle: "Backups \\ud83d\\udcbe"\n---\n### Tapes\n',
        "b.md": "### Tapes <!-- x -->\n",
    }
    assert [each.thread.title for each in read(pages)] == ["Backups 💾", "Tapes"]


def test_records_are_known_by_their_company(read):
    finnish = "# Jono\n\nPäivä: 2.3.2021\n\n## Tausta\n\nA.\n\n## Päätös\n\nB.\n\n## Seuraukset\n"
    lesson = "# One\n\nThe aim and the end of it.\n\n## Goals\n\n## Steps\n\n## Exercises\n"
    records = dict.fromkeys(["fi/1-jono.md", "fi/2-kanta.md"], finnish)
    records |= {"en/1-a.md": record("A"), "en/2-b.md": record("B"), "en/3-c.md": lesson}
    records |= {"x/d/index.md": "# D\n\n## Why - Context\n\n## What - Decision\n"}
    records |= {"x/ACME-ADR-Web-7.md": "# Tabs\n\nStatus: Unsure\n"}
    records |= {"en/d.md": "# D\n\n## Status\n\n## Context\n\n## Decision\n" + "## More\n" * 9}
    others = dict.fromkeys(["course/001-a.md", "course/002-b.md", "en/guide.md"], lesson)
    others |= {"fi/README.md": finnish, "alone/1-jono.md": finnish, "en/index.md": record("Log")}
    found = read(records | others)
    assert {each.profile.path for each in found if each.profile.is_decision} == records.keys()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("CHANGELOG.md", "## [2.0.0] - 2022-05-01\n\n- B\n\n## [1.0](x) (2021-01-19)\n\n- A\n"),
        ("NEWS.rst", "App 2.0\n=======\n\n*1 May 2022*\n\nApp 1.0\n=======\n\nJan 19, 2021\n"),
        ("versions.adoc", "== v2.0 (01/05/2022)\n\nB\n\n== v1.0 (19/01/2021)\n\nA\n"),
    ],
)
def test_each_release_has_its_own_date(read, name, text):
    [log] = read({name: text})
    assert days_of([log]) == ["2022-05-01", "2021-01-19"]
    assert "".join(entry.body for entry in log.thread.entries) == text


def test_sections_keep_the_ids_that_earlier_versions_gave(read):
    parts = ["# Changes", "## [2.0](x) - 2022-05-01", "### Fixed `a` *b*", "## 1.0", "### Fixed"]
    [log] = read({"CHANGES.md": "".join(f"{part}\n\n{'word ' * 200}\n\n" for part in parts)})
    assert log.profile.entry_ids == [
        "doc-1df4726b912d931e",
        "doc-19e0c21a2330ada3",
        "doc-4b699262e5066665",
        "doc-a8ba204017d17884",
        "doc-94a5ea082f3cc686",
    ]
    assert log.thread.entries[2].title == "Changes: 2.0 - 2022-05-01: Fixed a b"
    assert days_of([log])[1:4] == ["2022-05-01", "2022-05-01", "2024-01-01"]


@pytest.mark.parametrize("case", [str.upper, str.lower])
@pytest.mark.parametrize("shape", SHAPES)
def test_letter_case_changes_nothing(read, shape, case):
    [found] = read({name: case(text) for name, text in SHAPES[shape].items()})
    assert (found.profile.is_decision, found.profile.standing) == (True, "rejected")
    assert days_of([found]) == ["2021-03-04"]
