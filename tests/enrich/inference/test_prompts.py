import pytest

from tests.model_server import ModelServer, error_reply
from threadgraph.enrich.inference.chat import ChatClient
from threadgraph.enrich.inference.prompts import INPUT_CHARACTERS, summarise_entry, summarise_thread
from threadgraph.errors import ModelError


def last_question(server: ModelServer) -> str:
    return str(server.requests[-1].body["messages"][-1]["content"])


@pytest.mark.parametrize(
    ("answer", "summary"),
    [
        ("Sure! Here is a summary of the note:\n\nWe chose Redis.", "We chose Redis."),
        ('**Summary:** "We chose Redis."', "We chose Redis."),
        ("```text\n- We chose Redis.\n- It is fast.\n```", "We chose Redis. It is fast."),
        ("Use v1.2, e.g. Redis. It works. More.", "Use v1.2, e.g. Redis. It works."),
        ("选了缓存。很快。其他。", "选了缓存。很快。"),
        ("Commit 0000000000000000000 is null.", "Commit 0000000000000000000 is null."),
    ],
)
def test_summaries_are_cleaned(server: ModelServer, answer: str, summary: str) -> None:
    server.chat = lambda system, user: answer
    assert summarise_entry(ChatClient(server.endpoint()), "Cache", "Body") == summary


@pytest.mark.parametrize(
    "answer",
    ["Summary:", "...", "[]", '{"a": 1}', "It is fast. " * 8, " ".join(map(str, range(900)))],
)
def test_empty_and_runaway_summaries_fail(server: ModelServer, answer: str) -> None:
    server.chat = lambda system, user: answer
    with pytest.raises(ModelError):
        summarise_entry(ChatClient(server.endpoint()), "Cache", "Body")


def test_a_long_entry_shrinks_to_fit_and_keeps_both_ends(server: ModelServer) -> None:
    server.chat = lambda system, user: error_reply(400, "too long") if len(user) > 1500 else "Fine."
    body = "Opening. " + "Filler. " * 9000 + "Conclusion."
    assert summarise_entry(ChatClient(server.endpoint()), "t" * 9000, body) == "Fine."
    assert "Opening." in last_question(server)
    assert "Conclusion." in last_question(server)


def test_a_long_thread_keeps_decisions_and_both_ends_in_order(server: ModelServer) -> None:
    entries = [("Note", f"Step {number}", "Looked at it. " * 9) for number in range(500)]
    entries[100] = ("Decision", "Use Postgres", "It survives failover.")
    summarise_thread(ChatClient(server.endpoint()), "Storage", entries)
    question = last_question(server)
    assert len(question) < INPUT_CHARACTERS + 200
    assert question.index("Step 0.") < question.index("Use Postgres") < question.index("Step 499")
