// Much-changed and often-fixed code, other than documents, and what reasons are on record.
// $limit = 20: how many.
// $target = null: a folder, or a file or a class, which is listed with its functions.
// $days = null: only commits of the last so many days.
// $functions = false: list functions in place of files.
/*include graph/target_code*/
WHERE code.path = $target OR NOT (split(code.path, '.')[-1] IN ['md', 'rst', 'adoc']
  OR toLower(split(code.path, '/')[-1]) IN [
/*include graph/changelogs*/])
CALL {
  WITH code WITH code WHERE NOT $functions OR code:Symbol RETURN code AS part
  UNION ALL WITH code WITH code WHERE $functions OR code.path = $target OR code:Symbol
  MATCH (file:File {path: code.path})
  WITH code, file MATCH (file)-[:DEFINES]->(part)
  WHERE part.removed IS NULL AND part.kind IN ['function', 'method']
    AND (code:File OR part.full_name STARTS WITH (code.full_name + '.'))
  RETURN part
}
WITH part MATCH (part)<-[:CITES|CHANGED]-(commit)
WITH part, commit
/*include graph/counted_commits*/
// A commit is explained if its message has eight words below the subject.
WITH part, count(commit) AS commits, count(CASE commit.purpose WHEN 'fix' THEN 1 END) AS fixes,
     count(CASE WHEN commit.reason_words >= 8 THEN 1 END) AS explained,
     left(max(commit.timestamp), 10) AS latest, collect(commit) AS changes
WHERE commits > 1 OR $target IS NOT NULL
WITH part, commits, fixes, explained, latest, changes, commits * (fixes + 1) AS heat
ORDER BY heat DESC, part.id LIMIT $limit
CALL {
  WITH changes UNWIND changes AS commit
  MATCH (commit)<-[:AUTHORED]-(person) WHERE NOT person.bot
  RETURN count(DISTINCT person) AS authors
}
// The decisions in force that name it. One may give only the end of a file's path.
CALL {
  WITH part MATCH (decision:Entry {decides: true})
  WITH part, decision MATCH (decision)-[:CITES|MENTIONS]->(named)
  WHERE named = part OR (part:File AND ('/' + part.path) ENDS WITH ('/' + named.path))
  WITH DISTINCT decision WHERE decision.unmerged IS NULL AND indegree(decision, 'SUPERSEDES') = 0
  MATCH (thread:Thread {key: decision.thread_key})
  WHERE NOT toLower(coalesce(thread.status, '')) IN [/*statuses_out_of_force*/]
  RETURN count(decision) AS decisions
}
// A file names its hottest function.
CALL {
  WITH part MATCH (part)-[:DEFINES]->(function)
  WHERE function.removed IS NULL AND function.kind IN ['function', 'method']
  WITH function MATCH (function)<-[:CHANGED]-(commit)
  WITH function, commit
/*include graph/counted_commits*/
  WITH function, count(commit) * (count(CASE commit.purpose WHEN 'fix' THEN 1 END) + 1) AS own_heat
  ORDER BY own_heat DESC, function.id
  RETURN collect(function.full_name)[0] AS hottest
}
RETURN part.path + coalesce('::' + part.full_name, '') AS file, commits, authors, latest, fixes,
       explained, decisions, hottest
ORDER BY heat DESC, file
