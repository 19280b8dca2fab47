// Why some edges exist: [source, type, target, mention or quote].
// $edges: [internal id of the source, type, internal id of the target].
UNWIND $edges AS wanted
WITH wanted, wanted[0] AS handle
MATCH (source) WHERE id(source) = handle
WITH wanted, source
MATCH (source)-[edge]->(target) WHERE type(edge) = wanted[1] AND id(target) = wanted[2]
RETURN collect([wanted[0], wanted[1], wanted[2], coalesce(edge.mention, edge.quote, '')])
