// Every path that someone wrote, which may be a short or an old name. Commits have exact ones.
MATCH (file:File) WHERE file.only_committed IS NULL
RETURN collect(file.path)
