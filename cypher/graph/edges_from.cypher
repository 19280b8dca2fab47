// The edges that start at some nodes: [source, type, target, mention or quote].
// $nodes: internal ids.
UNWIND $nodes AS handle
MATCH (source) WHERE id(source) = handle
WITH source
MATCH (source)-[edge]->(target)
RETURN collect([id(source), type(edge), id(target), coalesce(edge.mention, edge.quote, '')])
