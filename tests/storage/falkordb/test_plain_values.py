"""Whatever goes to the engine as a parameter comes back the same."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.texts import hard_text

scalars = st.none() | st.booleans() | st.integers(-(2**62), 2**62) | st.just(-0.25) | hard_text
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["a", "order", "_"]), inner),
    max_leaves=6,
)


def test_plain_values_make_the_round_trip_and_no_others_are_sent(memory):
    graph = memory._workspace.graph
    graph.head()

    def echo(value):
        return graph.connection.row(graph.name, "RETURN $value", {"value": value}, write=False)

    @settings(max_examples=150)
    @given(values)
    def comes_back(value):
        assert echo(value) == [value]

    comes_back()
    for odd in (b"bytes", {1}, {"a`b": 1}):
        with pytest.raises(TypeError):
            echo(odd)
