// Give commits the number of the pull request that merged them later.
// $commits: [entry key, the numbers that it names, its pull request].
UNWIND $commits AS row
MATCH (entry:Entry {key: row[0]})
SET entry.pr_refs = row[1]
WITH entry, row SET entry.pull = row[2]
