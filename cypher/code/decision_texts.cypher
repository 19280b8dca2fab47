// Every decision, whatever its standing, as [key, text].
MATCH (entry:Entry {decides: true})
RETURN collect([entry.key, entry.title + '\n' + entry.body])
