from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest

from tests.model_server import ModelServer, Reply, bag_of_words, error_reply
from threadgraph.enrich.inference.failures import ModelChangedError, ModelUnavailableError
from threadgraph.enrich.inference.remote_embedder import EndpointEmbedder
from threadgraph.enrich.inference.vectors import fingerprint, same_model, unit_rows
from threadgraph.errors import ModelError

NOTES = [f"note number {number}" for number in range(100)]
HUGE = " ".join(f"word{number}" for number in range(6000))


def expected(texts: list[str]) -> Any:
    return unit_rows([bag_of_words(text, 64) for text in texts])


def test_names_differ_by_model_and_server_and_cost_no_request(server: ModelServer) -> None:
    settings = [{}, {"model": "other"}, {"api_base": f"{server.url}/other"}]
    assert len({EndpointEmbedder(server.endpoint(**each)).name for each in settings}) == 3
    assert EndpointEmbedder(server.endpoint()).embed([]).shape == (0, 0)
    assert not server.requests


def test_odd_texts_get_unit_rows(server: ModelServer) -> None:
    vectors = EndpointEmbedder(server.endpoint()).embed(["", " \n", "a\0b\ud800", "x" * 5000])
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), [1] * 4)


def test_a_change_of_size_is_noticed(server: ModelServer) -> None:
    embedder = EndpointEmbedder(server.endpoint())
    server.dimensions = 384
    assert embedder.embed(["a"]).shape == (1, 384)
    server.dimensions = 768
    with pytest.raises(ModelChangedError, match="768 numbers, not 384"):
        embedder.embed(["a"])
    assert EndpointEmbedder(server.endpoint()).embed(["a"]).shape == (1, 768)


def test_fingerprints_show_a_swap_of_equal_size(server: ModelServer) -> None:
    embedder = EndpointEmbedder(server.endpoint())
    before = fingerprint(embedder)
    assert same_model(before, fingerprint(embedder))
    server.seed = "another model"
    assert not same_model(before, fingerprint(embedder))
    assert not same_model(before, before[:32])


def test_rows_follow_the_index(server: ModelServer) -> None:
    items = [{"index": 1, "embedding": [0, 2]}, {"index": 0, "embedding": [3, 0]}]
    server.script.append(Reply({"data": items}))
    assert EndpointEmbedder(server.endpoint()).embed(["a", "b"]).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "second",
    [
        [],
        [None],
        [{"index": 1}],
        [{"index": 0, "embedding": [1, 1]}],
        [{"index": 2, "embedding": [1, 1]}],
        *(
            [{"index": 1, "embedding": vector}]
            for vector in ([], [1], [0, 0], [1, np.nan], [1, np.inf], [1, None], ["1", "1"], "AA")
        ),
    ],
)
def test_bad_vectors_are_refused(server: ModelServer, second: list[Any]) -> None:
    server.script.append(Reply({"data": [{"index": 0, "embedding": [1, 1]}, *second]}))
    with pytest.raises(ModelError) as caught:
        EndpointEmbedder(server.endpoint()).embed(["a", "b"])
    assert not isinstance(caught.value, ModelUnavailableError)


def test_a_batch_limit_is_learnt(server: ModelServer) -> None:
    server.max_batch = 32
    embedder = EndpointEmbedder(server.endpoint(batch_size=64))
    assert np.allclose(embedder.embed(NOTES), expected(NOTES))
    server.requests.clear()
    embedder.embed(NOTES)
    assert [len(request.inputs) for request in server.requests] == [32, 32, 32, 4]


def test_a_batch_limit_in_unknown_words_is_learnt(server: ModelServer) -> None:
    server.intercept = lambda request: error_reply(400) if len(request.inputs) > 8 else None
    embedder = EndpointEmbedder(server.endpoint())
    assert np.allclose(embedder.embed(NOTES), expected(NOTES))
    assert {len(request.inputs) for request in server.requests[-5:-1]} == {8}


@pytest.mark.parametrize("status", [400, 413, 500])
def test_a_huge_text_does_not_fail_its_batch(server: ModelServer, status: int) -> None:
    server.max_characters, server.too_long_status = 700, status
    embedder = EndpointEmbedder(server.endpoint())
    texts = ["before", HUGE, "after"]
    first = embedder.embed(texts)
    assert (np.sum(first * expected(texts), axis=1) > 0.99).all()
    batches = [tuple(request.inputs) for request in server.requests]
    assert len(batches) == len(set(batches))

    assert np.array_equal(embedder.embed(texts), first)

    server.requests.clear()
    embedder.embed(NOTES)
    assert len(server.requests[0].inputs) == 32


def test_the_end_counts_when_a_server_cuts_silently(server: ModelServer) -> None:
    server.max_characters, server.truncates_silently = 2048, True
    vectors = EndpointEmbedder(server.endpoint()).embed(["start " * 1000 + "end " * 1500, "end"])
    assert vectors[0] @ vectors[1] > 0.5


@pytest.mark.parametrize("status", [400, 500])
def test_a_bad_input_is_told_from_a_bad_server(server: ModelServer, status: int) -> None:
    embedder = EndpointEmbedder(server.endpoint())
    server.intercept = lambda request: error_reply(status) if "bad" in request.inputs else None
    with pytest.raises(ModelError) as caught:
        embedder.embed(["good", "bad"])
    assert not isinstance(caught.value, ModelUnavailableError)

    server.fail(status)
    server.requests.clear()
    with pytest.raises(ModelUnavailableError):
        embedder.embed(NOTES)
    assert len(server.requests) <= 4


def test_splitting_ends_when_everything_is_too_long(server: ModelServer) -> None:
    server.fail(500, "input is too large")
    with pytest.raises(ModelError, match="too long"):
        EndpointEmbedder(server.endpoint()).embed([HUGE])
    assert len(server.requests) < 30


def test_threads_share_one_embedder(server: ModelServer) -> None:
    server.max_batch = 5
    with ThreadPoolExecutor(4) as pool:
        for vectors in pool.map(EndpointEmbedder(server.endpoint()).embed, [NOTES] * 4):
            assert np.allclose(vectors, expected(NOTES))
