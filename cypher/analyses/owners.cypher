// Who knows each file, weighted to recent work, and where only one person does.
// $target = null: a file, a folder or a symbol.
// $days = null: only commits of the last so many days.
// $sole = false: only where one person did four fifths of the work.
// $half_life = 365: the days after which a commit counts half.
// $limit = 20: how many. Those with the most recent work come first.
/*include graph/target_code*/
WHERE code.path = $target OR NOT toLower(split(code.path, '/')[-1]) IN [
/*include graph/changelogs*/]
MATCH (code)<-[:CITES|CHANGED]-(commit)
WITH DISTINCT CASE WHEN code:File THEN code.path ELSE $target END AS place, commit
/*include graph/counted_commits*/
MATCH (commit)<-[:AUTHORED]-(person) WHERE NOT person.bot
WITH place, person.name AS name, count(commit) AS commits, max(commit.timestamp) AS latest,
/*include graph/work*/
ORDER BY work DESC, name
WITH place, sum(work) AS total, collect(name) AS names, collect([work, commits, latest])[0] AS first
WITH place, total, names, first, first[0] >= 0.8 * total AS sole WHERE sole OR NOT $sole
WITH place, total, names, first, sole ORDER BY total DESC, place LIMIT $limit
RETURN place AS code, names[0] AS owner, round(100 * first[0] / total) / 100 AS share,
       first[1] AS commits, left(first[2], 10) AS latest, sole, size(names) AS people,
       names[1..4] AS others
