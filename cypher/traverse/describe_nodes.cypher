// What to call some nodes: [internal id, id, label, name].
// $nodes: internal ids.
UNWIND $nodes AS handle
MATCH (node) WHERE id(node) = handle
RETURN collect([handle, node.id, labels(node)[0], coalesce(
  node.name, node.path, node.subject + ' ' + node.predicate + ' ' + node.object,
  CASE node.title WHEN '' THEN null ELSE node.title END, left(coalesce(node.body, node.text, ''), 200)
)])
