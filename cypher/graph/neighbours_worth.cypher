// What says how telling some nodes are: [internal id, whether it is a decision, its weight as a
// fact, and what `why` orders an entry by].
// $nodes: internal ids.
UNWIND $nodes AS handle
MATCH (node) WHERE id(node) = handle
RETURN collect([handle, node.decides IS NOT NULL, coalesce(node.weight, 0), [
  coalesce(node.key, node.id), coalesce(node.entry_id, ''), [], coalesce(node.instant, 0),
  coalesce(node.source_kind, ''), coalesce(node.role, ''), coalesce(node.reason_words, 0),
  coalesce(node.file_count, 1), node.pull IS NOT NULL
]])
