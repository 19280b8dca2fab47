// Add or change some symbols.
// $files: [path, true if it is deleted]. $symbols: their properties.
CALL {
  UNWIND $files AS row
  MERGE (file:File {path: row[0]})
  ON CREATE SET file.id = 'file:' + row[0], file.only_committed = true, file.deleted = row[1]
}
UNWIND $symbols AS row
MERGE (symbol:Symbol {key: row.key})
SET symbol += row
WITH row, symbol MATCH (file:File {path: row.path})
MERGE (file)-[:DEFINES]->(symbol)
