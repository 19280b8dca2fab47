// Every cited path.
MATCH (file:File)
RETURN collect(file.path)
