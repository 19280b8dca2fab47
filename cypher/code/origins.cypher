// The branch and commit that some entries were written on, for those that name a branch.
// $ids: entry ids.
UNWIND $ids AS id
MATCH (entry:Entry {entry_id: id}) WHERE entry.code_branch IS NOT NULL
RETURN collect([id, entry.code_branch, entry.code_commit])
