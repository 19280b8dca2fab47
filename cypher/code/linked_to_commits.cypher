// What some commits refer to, other than commits, their pull requests' issues,
// and what names their hashes: [commit's key, key].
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
CALL {
  UNWIND $commits AS pair
  MATCH (commit:Entry {key: pair[0]})
  WITH commit MATCH (commit)-[:REFERENCES]-(pull:Entry) WHERE pull.source_kind = 'pull'
  WITH commit, pull MATCH (pull)-[:REFERENCES]->(named) WHERE named.source_kind = 'issue'
  OPTIONAL MATCH (named)-[:CONTAINS]->(opening) WHERE opening.index < 1
  RETURN collect([commit.key, coalesce(opening.key, named.key)]) AS issues
}
RETURN linked + issues + naming
