// Files or functions that change together, by how often and how strongly.
// $target = null: only the partners of this file, folder or symbol.
// $limit = 20: how many pairs.
// $days = null: only commits of the last so many days.
// $most_files = 10: a larger commit says little about any two of its files.
/*include graph/target_code*/
MATCH (code)<-[:CITES|CHANGED]-(commit)
WITH code, commit
/*include graph/counted_commits*/
  AND commit.file_count <= $most_files
WITH code, collect(commit) AS commits WHERE size(commits) > 1
CALL {
  WITH code, commits UNWIND CASE WHEN code:File THEN commits ELSE [] END AS commit
  MATCH (commit)-[:CITES]->(partner) RETURN partner, count(commit) AS together
  UNION ALL WITH code, commits UNWIND CASE WHEN code:Symbol THEN commits ELSE [] END AS commit
  MATCH (commit)-[:CHANGED]->(partner) WHERE partner.kind <> 'class'
  RETURN partner, count(commit) AS together
}
WITH code, size(commits) AS own, partner, together WHERE together > 1 AND partner <> code
WITH code, own, partner, together, code.path + coalesce('::' + code.full_name, '') AS name,
     partner.path + coalesce('::' + partner.full_name, '') AS other
// A class's members are no partners of it, two files of the target come once, and a changelog
// goes with anything.
WHERE partner.deleted IS NULL AND partner.removed IS NULL
  AND (code:File OR NOT other STARTS WITH (name + '.'))
  AND (name < other OR NOT ($target IS NULL OR other STARTS WITH ($target + '/')))
  AND NOT toLower(split(other, '/')[-1]) IN [
/*include graph/changelogs*/]
  AND (name = $target OR NOT toLower(split(name, '/')[-1]) IN [
/*include graph/changelogs*/])
WITH partner, other, collect({name: name, commits: own, together: together}) AS pairs
CALL {
  WITH partner MATCH (partner)<-[:CITES|CHANGED]-(commit)
  WITH commit
/*include graph/counted_commits*/
  AND commit.file_count <= $most_files
  RETURN count(commit) AS theirs
}
UNWIND pairs AS pair
// The strength is the share of the commits of either that changed both. It is low for a file
// that changes with everything.
WITH pair, other, 1.0 * pair.together / (pair.commits + theirs - pair.together) AS strength
ORDER BY pair.together * strength DESC, pair.name, other LIMIT $limit
RETURN pair.name AS file, other AS partner, pair.together AS together,
       round(100.0 * pair.together / pair.commits) / 100 AS share_of_file,
       round(100 * strength) / 100 AS strength
