// Some code, with who knows it as `owners` weighs them:
// [name, internal id, [internal id, commits, share] of each person, the greatest share first].
// $names: paths, or symbols as PATH::NAME. $days, $half_life: as for `owners`.
UNWIND $names AS name
WITH name, split(name, '::')[0] AS path MATCH (file:File {path: path})
CALL {
  WITH name, file WITH name, file WHERE file.path = name RETURN file AS code
  UNION ALL WITH name, file WITH name, file WHERE file.path <> name
  MATCH (file)-[:DEFINES]->(code) WHERE code.path + '::' + code.full_name = name
  RETURN code ORDER BY code.removed DESC, code.id LIMIT 1
}
WITH name, code MATCH (code)<-[:CITES|CHANGED]-(commit)
WITH name, code, commit
/*include graph/counted_commits*/
MATCH (commit)<-[:AUTHORED]-(person) WHERE NOT person.bot
WITH name, code, person, count(commit) AS commits,
/*include graph/work*/
ORDER BY work DESC, person.name
WITH name, code, sum(work) AS total, collect([id(person), commits, work]) AS people
RETURN collect([name, id(code), [each IN people[..3] | [each[0], each[1], each[2] / total]]])
