// Some nodes as callers see them: [internal id, id, label, name, properties].
// $nodes: internal ids. $whole: whether to include the long properties of entries and records.
UNWIND $nodes AS handle
MATCH (node) WHERE id(node) = handle
WITH handle, node, labels(node)[0] AS label
RETURN collect([handle, node.id, label,
  coalesce(
    node.full_name, node.name, node.path, node.subject + ' ' + node.predicate + ' ' + node.object,
    CASE node.title WHEN '' THEN null ELSE node.title END,
    node.topic, left(coalesce(node.body, node.text, ''), 200)
  ),
  CASE
    WHEN label = 'Entry' AND $whole THEN node {
      .type, .entry_id, .thread_topic, .index, .agent, .role, .entry_type, .title, .body,
      .timestamp, .summary, .tags, /*optional_fields*/
    }
    WHEN label = 'Entry' THEN node {
      .entry_id, .thread_topic, .index, .agent, .entry_type, .timestamp, .source_kind, .source_ref
    }
    WHEN label = 'Thread' AND $whole THEN node {
      .type, .topic, .title, .status, .ball, .created, .last_updated, .entry_count, .last_agent,
      .summary, .tags, .source_kind, .source_ref
    }
    WHEN label = 'Thread' THEN node {
      .topic, .status, .ball, .last_updated, .entry_count, .source_kind, .source_ref
    }
    WHEN label = 'Record' AND $whole THEN node { .kind, .text, .task, .success, .timestamp }
    WHEN label = 'Record' THEN node { .kind, .timestamp }
    WHEN label = 'Fact' THEN node {
      .subject, .predicate, .object, .weight, .first_seen, .last_seen, .retracted_at
    }
    WHEN label = 'Symbol' THEN node { .name, .full_name, .kind, .path, .removed }
    WHEN label = 'Person' THEN node { .name, .bot }
    ELSE node { .name, .path }
  END
])
