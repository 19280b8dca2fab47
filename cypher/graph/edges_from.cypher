// The edges that start at some nodes: [source, type, target, mention or quote, other properties].
// Offers are guesses, so they and their dismissals are left out.
// $nodes: internal ids.
UNWIND $nodes AS handle
MATCH (source) WHERE id(source) = handle
WITH source
MATCH (source)-[edge]->(target) WHERE NOT type(edge) IN ['MAY_REPLACE', 'DISMISSES']
RETURN collect([id(source), type(edge), id(target), coalesce(edge.mention, edge.quote, ''),
  edge { .added, .removed, .kind }])
