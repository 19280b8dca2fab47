// The entries whose id, title or body has any of $words, which are in lower case, by a scan.
// For each set of words: those words, how many entries have just them, and $most of their keys.
MATCH (entry:Entry)
WITH entry.key AS key, toLower(entry.entry_id + ' ' + entry.title + ' ' + entry.body) AS text
WITH key, [word IN $words WHERE text CONTAINS word] AS found
WHERE size(found) > 0
WITH found, collect(key) AS keys
RETURN collect([found, size(keys), keys[-$most..]])
