// The pull requests of some commits, as [commit's key, pull request's key].
// One that is not imported is known by its merge, if that says more than its title.
// $keys: the commits' keys.
UNWIND $keys AS key
MATCH (commit:Entry {key: key})
WITH commit MATCH (commit)-[link:REFERENCES]-(pull:Entry)
WHERE link.is_own OR (id(endNode(link)) = id(commit)
  AND (pull.source_kind = 'pull' OR (link.mention = 'merges' AND pull.reason_words > 0)))
WITH DISTINCT commit, pull ORDER BY pull.source_kind DESC, pull.key
RETURN collect([commit.key, pull.key])
