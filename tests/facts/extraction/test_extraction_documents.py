import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadgraph.domain.claims import Claim
from threadgraph.facts.extraction.names import entity_key
from threadgraph.facts.extraction.rules import extract_claims

FACT = "The mixer uses ALSA."
OTHER = "The tuner needs OSS."


@pytest.mark.parametrize(
    "skipped",
    [
        f"```\n{OTHER}\n```",
        f"~~~text\n{OTHER}\n~~~",
        f"    {OTHER}",
        f"> {OTHER}",
        f"| part | note |\n|---|---|\n| tuner | {OTHER} |",
        f"<!-- {OTHER} -->",
        f"~~{OTHER}~~",
        f"- [ ] {OTHER}",
        f"Next steps:\n- {OTHER}",
        f"## Proposal\n\n### Sound\n\n{OTHER}\n\n## Today",
        f"---\ntitle: {OTHER}\n---",
    ],
)
def test_code_quotations_and_plans_are_skipped(skipped: str) -> None:
    assert extract_claims(f"{skipped}\n\n{FACT}") == [Claim("mixer", "uses", "ALSA", FACT)]


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (f"Sound\r\n\r\n1. {FACT}\r\n", FACT),
        (f"- [x] {FACT}", FACT),
        (f"Task: hum | outcome: success | {FACT}", FACT),
        ("**The mixer** uses _ALSA_", None),
        ("The [mixer](https://example.org/a.b) uses `ALSA` (see v1.2).", None),
        ("The mixer uses\nALSA.", None),
    ],
)
def test_markup_leaves_the_names_and_stays_in_the_quote(text: str, quote: str | None) -> None:
    assert extract_claims(text) == [Claim("mixer", "uses", "ALSA", quote or text)]


def test_lines_without_full_stops_are_sentences() -> None:
    claims = extract_claims("granite is heavy\npumice is porous")
    assert [claim.quote for claim in claims] == ["granite is heavy", "pumice is porous"]


def test_the_quote_for_a_pronoun_includes_what_it_stands_for() -> None:
    text = f"{FACT} It needs root."
    assert extract_claims(f"Hello. {text}")[1] == Claim("mixer", "needs", "root", text)


def test_a_sentence_too_long_to_quote_gives_nothing() -> None:
    assert extract_claims("The mixer uses ALSA; " + "and so on, " * 50) == []


def test_a_long_text_keeps_only_concrete_statements() -> None:
    text = "The sweep feeds the harvest. The render service uses Skia."
    assert [claim.subject for claim in extract_claims(text)] == ["sweep", "render service"]
    long_text = text + "\n\nAnd so on." * 100
    assert [claim.subject for claim in extract_claims(long_text)] == ["render service"]


WORDS = """The the a mixer tuner ALSA `x` uses stores is are has does not no never and or but nor
neither which that it We chose switched from to for of instead owned by using , , . ; : ( ) ** - 's
n't " 3 fast than only twice gets stopped Decision replaced with because"""
PROSE = st.lists(st.sampled_from([*WORDS.split(), "\n", "\r", "\n\n- "]), max_size=25).map(" ".join)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.tuples(
        st.sampled_from(["", "The mixer ", "We chose ", "Document: ", "Document: Decision: "]),
        PROSE | st.text(),
    ).map("".join)
)
def test_any_text_gives_distinct_claims_with_verbatim_quotes(text: str) -> None:
    claims = extract_claims(text)
    keys = {(entity_key(c.subject), c.predicate, entity_key(c.object)) for c in claims}
    assert len(keys) == len(claims)
    for claim in claims:
        assert all(claim[:4])
        assert claim.quote in text
        assert len(claim.quote) <= 500
        assert claim.predicate == claim.predicate.lower()


@pytest.mark.parametrize("unit", ["(", "[a", "`", "a.", "> ", "_a ", "A and ", "x uses y, ", " "])
def test_repetitive_text_leaves_the_fact_before_it(unit: str) -> None:
    fact = "The render service uses Skia."
    claims = extract_claims(f"{fact}\n\n{unit * (10_000 // len(unit))}")
    assert claims == [Claim("render service", "uses", "Skia", fact)]


@pytest.mark.parametrize(
    ("text", "objects"),
    [
        ("The mixer needs:\n- ALSA\n- `libfft`\n- a C compiler", ["ALSA", "libfft", "C compiler"]),
        ("The mixer depends on:\r\n\r\n1. ALSA\r\n2. JACK\r\n", ["ALSA", "JACK"]),
        ("The mixer reads the following formats: WAV and AIFF.", ["WAV", "AIFF"]),
        ("The mixer reads two formats: WAV and AIFF.", ["WAV", "AIFF"]),
        ("The mixer needs:\n- ALSA\n  - maybe\n- JACK", []),
        ("The mixer needs:\n- [ ] ALSA\n- [ ] JACK", []),
        ("The mixer needs one of:\n- ALSA\n- JACK", []),
        ("The mixer might need:\n- ALSA", []),
        ("Mixer logs: ALSA and JACK", []),
    ],
)
def test_a_list_finishes_its_sentence(text: str, objects: list[str]) -> None:
    claims = extract_claims(text)
    assert [claim.object for claim in claims] == objects
    assert all(claim.quote == text.strip() for claim in claims)


@pytest.mark.parametrize(
    "sentence",
    [
        "`mixd` runs two parallel steps.",
        "`mixd` opens the file for reading.",
        "The build script reads `make all`.",
        "PR #3 lands on Day 0.",
    ],
)
def test_a_long_text_drops_objects_that_need_their_context(sentence: str) -> None:
    assert extract_claims(sentence)
    assert extract_claims(sentence + "\n\nAnd so on." * 100) == []
