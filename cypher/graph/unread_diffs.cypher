// How many commits the graph has without their diffs.
MATCH (commit:Commit) WHERE commit.diff IS NULL AND commit.role <> 'merge'
RETURN count(commit)
