"""What an entry's words say of decisions."""

import pytest

from threadgraph.decision_rules import decisions, supersessions

LONG = "After a week of trials with the queue on the staging cluster,"


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("This supersedes ADR-4 and ADR-5.", ["4", "5"]),
        ("This supersedes ADR-4, and ADR-5 still applies.", ["4"]),
        ("This supersedes RFC 4.", ["rfc4"]),
        ("This supersedes ADR-4, if approved.", []),
        ("This supersedes ADR-4 (if approved).", []),
        (f"{LONG} this\nsupersedes ADR-4.", ["4"]),
        (f"{LONG} nothing here\nsupersedes ADR-4.", []),
        (f"{LONG} the old cache was\nreplaced by ADR-7.", []),
        (f"{LONG} nothing else matters\nsupersedes: ADR-4", ["4"]),
    ],
)
def test_only_a_plain_statement_retires(text, numbers):
    found = supersessions.statements_in(text)
    assert [each.names[-1] for each in found] == [f"number:{each}" for each in numbers]


@pytest.mark.parametrize(
    ("body", "decides"),
    [
        ("Decision: Open the API to partners.", True),
        ("Decision: open", False),
        ("- Resolution: 1920x1080", False),
    ],
)
def test_a_label_states_a_decision(body, decides):
    assert bool(decisions.stated_by("Note", "T", body, None)) is decides
