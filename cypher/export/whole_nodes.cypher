// A step of `whole` that creates the nodes of one label. Each row is a node's properties.
CALL { UNWIND /*rows*/ AS row CREATE (node:/*name*/) SET node = row RETURN collect(node) AS made }
WITH nodes + made AS nodes
