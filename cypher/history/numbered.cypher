// The keys of the commits that have the number of an issue or a pull request.
MATCH (entry:Entry) WHERE entry.source_kind = 'commit' AND entry.pr_refs IS NOT NULL
RETURN collect(entry.key)
