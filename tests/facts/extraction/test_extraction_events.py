import pytest

from threadgraph.facts.extraction.rules import extract_claims


def triples(text):
    return [" > ".join(claim[:3]) for claim in extract_claims(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The studio was founded in 1998 by Ada Hale.",
            "studio > was founded in > 1998; studio > was founded by > Ada Hale",
        ),
        ("In 2019 Hale joined Acme.", "Hale > joined > Acme; Hale > joined Acme in > 2019"),
        (
            "Hale was born in Austin, Texas.",
            "Hale > was born in > Austin; Hale > was born in > Texas",
        ),
        (
            "Hale sold the studio to fund a label.",
            "Hale > sold > studio; Hale > sold the studio to fund > label",
        ),
        ("Hale joined Acme and later left Oslo.", "Hale > joined > Acme; Hale > left > Oslo"),
        ("Hale joined Acme on Monday.", "Hale > joined > Acme"),
        ("Hale left Acme last Friday.", "Hale > left > Acme"),
        ("Hale did not join Acme in 2019.", "Hale > did not join > Acme in 2019"),
        ("Hale fixed the hum in the mixer on Monday.", "Hale > fixed > hum in the mixer"),
        ("The mixer crashed with a bus error during a demo.", "mixer > crashed with > bus error"),
    ],
)
def test_an_event_gives_a_claim_for_each_circumstance_worth_one(text, expected):
    assert triples(text) == expected.split("; ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Since the mixer uses ALSA, it needs root.",
            "mixer > uses > ALSA; mixer > needs > root",
        ),
        ("In Kafka, which needs Java, the log uses ZFS.", "Kafka > needs > Java; log > uses > ZFS"),
    ],
)
def test_what_is_said_in_passing_stands(text, expected):
    assert triples(text) == expected.split("; ")


def test_a_doubt_in_a_relative_clause_takes_the_claim_back():
    assert triples("The mixer uses ALSA, which I doubt.") == []
