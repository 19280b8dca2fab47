import json

import pytest

from tests.model_server import ModelServer, Reply, chat_reply
from threadgraph.domain.claims import Claim
from threadgraph.enrich.inference.chat import ChatClient
from threadgraph.errors import ModelError
from threadgraph.facts.llm_extraction import SYSTEM_PROMPT, extract_claims, parse_claims

SOURCE = "Notes. The API does not\n  use Redis. That is all."
CLAIM = Claim("API", "does not use", "Redis", "The API does not\n  use Redis.")


def array(**changes: object) -> str:
    return json.dumps([{**CLAIM._asdict(), "quote": "the api does not use redis.", **changes}])


@pytest.mark.parametrize(
    "answer",
    [
        array(),
        f"```json\n{array()}\n```",
        f"See [1] and {{this}}: {array()} Otherwise I would say []",
        f'{{"anything": {array()}, "notes": []}}',
        f"<think>{array(object='Kafka')}</think>```json\n{array()}```",
        f"Maybe []\n</think>{array()}",
        f"[{array()[1:-1]}, 3, {array()[1:]}",
        array(subject="A\0PI\ud800", quote="The API\0 does not use Redis."),
        array(negated=True),
    ],
)
def test_claims_are_found_with_verbatim_quotes(answer: str) -> None:
    assert parse_claims(answer, SOURCE) == [CLAIM]


@pytest.mark.parametrize("answer", ["[]", "```json\n[ ]\n```", '{"triples": []}', "None: []."])
def test_an_empty_array_is_no_facts(answer: str) -> None:
    assert parse_claims(answer, SOURCE) == []


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "No facts.",
        "{}",
        '{"errors": []}',
        '{"error": "overloaded", "results": []}',
        '["API", "uses", "Redis"]',
        '[{"head": "API", "tail": "Redis"}]',
        array(subject=None),
        array()[:-1],
        '[{"subject": oops, "tags": []\n',
        "It returns string[]",
        "- [ ] write the facts",
        "<think>[]",
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_anything_else_is_an_error(answer: str) -> None:
    with pytest.raises(ModelError, match="JSON array"):
        parse_claims(answer, SOURCE)


@pytest.mark.parametrize("quote", [None, "", ".", 3, "The API uses Redis."])
def test_a_triple_with_no_real_quote_is_dropped(quote: object) -> None:
    answer = f"[{array(object='Kafka', quote=quote)[1:-1]}, {array()[1:]}"
    assert parse_claims(answer, SOURCE) == [CLAIM]


def test_an_invented_triple_is_dropped_though_its_quote_is_there() -> None:
    assert parse_claims(array(subject="moon", object="cheese", quote="the"), SOURCE) == []


def test_a_negation_flag_joins_the_predicate() -> None:
    assert parse_claims(array(predicate="use", negated=True), SOURCE)[0].predicate == "not use"


def test_the_prompts_example_obeys_its_rules() -> None:
    note, reply = SYSTEM_PROMPT.split("Example note:")[1].split("Example reply:")
    assert len(parse_claims(reply, note)) == 2


def test_long_texts_are_split_until_the_answer_fits(server: ModelServer) -> None:
    def answer(system: str, user: str) -> str | Reply:
        if len(user) > 700:
            return chat_reply("[", finish_reason="length")
        return chat_reply("", reasoning_content=array() if "Redis" in user else "[]")

    server.chat = answer
    text = "Some filler here. " * 200 + "\n\n" + SOURCE
    assert extract_claims(ChatClient(server.endpoint()), text) == [CLAIM]


def test_a_cut_off_answer_is_never_no_facts(server: ModelServer) -> None:
    server.chat = lambda system, user: chat_reply("[]", finish_reason="length")
    chat = ChatClient(server.endpoint())
    assert extract_claims(chat, " \n") == []
    with pytest.raises(ModelError, match="cut off"):
        extract_claims(chat, SOURCE * 100)
