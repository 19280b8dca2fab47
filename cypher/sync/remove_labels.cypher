// A part of each query that writes entries. It takes back what `add_labels` gave them.
// $rewired: the keys of the entries whose labels and edges are made again.
CALL {
  UNWIND $rewired AS key
  MATCH (entry:Entry {key: key})
  REMOVE entry:Decision
  WITH entry MATCH (entry)<-[old:AUTHORED]-() DELETE old
}
