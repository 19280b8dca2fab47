// The commits within $days. Bots, merges and commits of over fifty files have other roles.
WHERE commit.file_count > 0 AND commit.role = 'author'
  AND ($days IS NULL OR commit.instant / 1000 >= timestamp() - $days * 86400000)
