// What some commits refer to, other than commits, and what names their hashes: [commit's key, key].
// $commits: [key, the start of its hash].
CALL {
  UNWIND $commits AS pair
  MATCH (commit:Entry {key: pair[0]})
  WITH commit MATCH (commit)-[:REFERENCES]-(other:Entry) WHERE NOT other:Commit
  RETURN collect([commit.key, other.key]) AS linked
}
CALL {
  MATCH (thread:Thread) WHERE coalesce(thread.source_kind, '') <> 'commit'
  WITH thread MATCH (thread)-[:CONTAINS]->(other)
  UNWIND [pair IN $commits WHERE other.body CONTAINS pair[1]] AS pair
  RETURN collect([pair[0], other.key]) AS naming
}
RETURN linked + naming
