// A part of each query that writes entries. It takes back what `add_labels` gave them.
// $relabelled: entry keys.
CALL {
  UNWIND $relabelled AS key
  MATCH (entry:Entry {key: key})
  REMOVE entry:Decision
  WITH entry MATCH (entry)<-[old:AUTHORED]-() DELETE old
}
