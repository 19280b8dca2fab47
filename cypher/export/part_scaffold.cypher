// The first part of a large graph, and its last two. While it loads, nodes carry a label and a
// number for edges to find them by, because the engine's index misses some text.
CREATE INDEX FOR (node:Importing) ON (node.importing);
DROP INDEX FOR (node:Importing) ON (node.importing);
MATCH (node:Importing) SET node.importing = null REMOVE node:Importing;
