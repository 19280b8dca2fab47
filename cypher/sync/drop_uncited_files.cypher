// Remove the files that no entry cites any more.
MATCH (file:File) WHERE NOT (file)<-[:CITES]-()
DELETE file
