// A step of `whole` that creates the edges of one type. Each row is [source, target, properties].
CALL {
  WITH nodes UNWIND /*rows*/ AS row
  WITH nodes[row[0]] AS source, nodes[row[1]] AS target, row[2] AS properties
  CREATE (source)-[edge:/*name*/]->(target) SET edge = properties
}
