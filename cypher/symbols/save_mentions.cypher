// Replace the links from some entries to the symbols that they name.
// $entries: [entry key, symbol keys].
CALL { UNWIND $entries AS row MATCH (:Entry {key: row[0]})-[old:MENTIONS]->() DELETE old }
UNWIND $entries AS row
MATCH (entry:Entry {key: row[0]})
WITH entry, row[1] AS keys UNWIND keys AS key
MATCH (symbol:Symbol {key: key})
CREATE (entry)-[:MENTIONS]->(symbol)
