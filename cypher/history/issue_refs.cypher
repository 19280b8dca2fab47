// The URL of each imported issue and pull request.
MATCH (thread:Thread) WHERE thread.source_kind IN ['issue', 'pull'] AND thread.unmerged IS NULL
RETURN collect(thread.source_ref)
