"""A data folder as riptide leaves it, defects included."""

import json

from threadgraph.memory import fact_record, lesson_record

EPISODES = {
    "episodic-1": ("survey", "Task: survey | outcome: success | The pump needs a filter"),
    "episodic-2": ("", "The pump requires a filter. The API does not use Redis"),
    "episodic-3": ("ask", "Does the valve use Zigbee?"),
}
TRIPLES = [
    ("The pump", "requires", "a filter", "survey", 6.0),
    ("The API does not", "uses", "Redis", "episodic-2", 3.0),
    ("Does the valve", "uses", "Zigbee?", "ask", 3.0),
    ("Ålesund", "is", "a harbour", "an evicted episode", 2.0),
]


def write_tenant(data_dir, tenant="default", episodes=EPISODES, triples=TRIPLES):
    folder = data_dir / "tenants" / tenant
    folder.mkdir(parents=True)
    items = [
        {"id": key, "text": text, "metadata": {"type": "episodic", "task": task, "success": True}}
        for key, (task, text) in episodes.items()
    ]
    items.append(lesson_record("Bleed the pump first", task="survey", tags=["ops"]).model_dump())
    items += [fact_record(" ".join(each[:3]), source=each[3]).model_dump() for each in triples]
    for place, item in enumerate(items):
        item["metadata"]["ts"], item["embedding"] = 1_770_000_000.5 + place, [0.5, 0.25]
    keys = ("subject", "predicate", "object", "source", "weight")
    graph = [dict(zip(keys, each, strict=True)) for each in triples]
    (folder / "memory.json").write_text(json.dumps(items, indent=2))
    (folder / "knowledge.json").write_text(json.dumps(graph, indent=2))
    return folder
