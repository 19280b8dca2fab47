// For each file or folder in a folder, how many commits each person made to it: [name, person, count].
// $prefix: the folder's path with its slash, or '' for the root.
MATCH (file:File) WHERE file.path STARTS WITH $prefix
WITH file, split(substring(file.path, size($prefix)), '/')[0] AS name
MATCH (file)<-[:CITES]-(entry)
WITH DISTINCT name, entry
WITH name, entry WHERE entry.source_kind = 'commit'
WITH name, CASE entry.role WHEN 'bot' THEN '' ELSE entry.agent END AS person, count(entry) AS commits
RETURN collect([name, person, commits])
