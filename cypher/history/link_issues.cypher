// Tie commits to the imported issues and pull requests whose numbers they have.
// `is_own` tells a commit's own pull request from one that it mentions.
// $keys: the commits' keys. $prefix: an issue's entry id, without its number.
UNWIND $keys AS key
MATCH (entry:Entry {key: key}) WHERE entry.pr_refs IS NOT NULL
CALL { WITH entry MATCH (entry)-[old:REFERENCES]->() WHERE old.is_own IS NOT NULL DELETE old }
WITH entry UNWIND entry.pr_refs AS number
WITH entry, number, $prefix + toString(number) AS id
MATCH (target:Entry {entry_id: id}) WHERE target.unmerged IS NULL
CREATE (entry)-[:REFERENCES {
  mention: '#' + toString(number), is_own: coalesce(entry.pull, 0) = number
}]->(target)
