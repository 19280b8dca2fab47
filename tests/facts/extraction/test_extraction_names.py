import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadgraph.facts.extraction.inflection import third_person
from threadgraph.facts.extraction.names import entity_key, entity_label, stance
from threadgraph.facts.extraction.vocabulary import TECHNICAL_VERBS


@pytest.mark.parametrize(
    "spelling",
    [
        "The Café API",
        "`café api`",
        "**the  Café\nAPI**",
        "a _café_ API",
        "Cafe\u0301 ＡＰＩ",
        "the **_Café API_**",
    ],
)
def test_spellings_of_one_entity_share_a_key(spelling: str) -> None:
    assert entity_key(spelling) == "café api"


@pytest.mark.parametrize(
    "name", ["__init__", "*.py", "src/**/*.py", "snake_case_name", "_private", "A/B test", "The"]
)
def test_a_label_keeps_marks_that_belong_to_the_name(name: str) -> None:
    assert entity_label(f"`{name}`") == name


@pytest.mark.parametrize(
    ("affirmed", "denied"),
    [
        ("uses", "does not use"),
        ("use", "doesn’t use"),
        ("uses", "no longer uses"),
        ("used", "did not use"),
        ("were owned by", "was never owned by"),
        ("requires", "does not need"),
        ("is using", "never uses"),
        ("still uses", "stopped using"),
        ("USES", "DOES_NOT_USE"),
        ("dependsOn", "does not depend on"),
        ("is", "isn't"),
        ("are", "is no longer"),
        ("has", "does not have"),
        ("have", "has no"),
        ("has", "lacks"),
        ("owned by", "is not owned by"),
        ("has replaced", "did not replace"),
        ("can export", "cannot export"),
        ("runs on", "is not running on"),
        ("stores tokens in", "does not store tokens in"),
    ],
)
def test_opposites_share_a_base(affirmed: str, denied: str) -> None:
    base, negated = stance(affirmed)
    assert not negated
    assert stance(denied) == (base, True)


def test_different_relations_have_different_bases() -> None:
    predicates = [
        "uses",
        "used",
        "is used by",
        "is",
        "was",
        "has",
        "reads from",
        "reads",
        "can read",
    ]
    assert len({stance(predicate)[0] for predicate in predicates}) == len(predicates)


def test_every_known_verb_meets_its_denial() -> None:
    verbs = TECHNICAL_VERBS - {"lack"}
    assert [v for v in verbs if stance(third_person(v))[0] != stance(f"does not {v}")[0]] == []


@settings(derandomize=True, deadline=None, database=None)
@given(st.text() | st.text(alphabet="*_` the an"))
def test_a_label_has_the_key_of_its_name(name: str) -> None:
    assert entity_key(entity_label(name)) == entity_key(name)
    assert isinstance(stance(name)[1], bool)


def test_names_loads_no_tagger_or_parser() -> None:
    script = "import sys, threadgraph.facts.extraction.names; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"textblob", "nltk", "markdown_it"}.isdisjoint(loaded)


def test_only_a_plural_shares_the_key_of_its_singular():
    for pair in "query queries,cache caches,batch batches,API APIs,process processes".split(","):
        assert len({*map(entity_key, pair.split())}) == 1, pair
    assert entity_key("pull requests") == "pull request"
    for name in "https redis postgres windows requests aws status get_users next.js".split():
        assert entity_key(name) == name
