import pytest


@pytest.fixture
def decide(memory):
    def say(name, body, topic=None, **more):
        fields = {"title": name.capitalize(), "entry_type": "Decision", "entry_id": name} | more
        return memory.say(topic or name, body=body, **fields)

    return say


def standing(memory, entry_id):
    entry = memory.read_entry(entry_id)
    return entry.standing, entry.standing_by
