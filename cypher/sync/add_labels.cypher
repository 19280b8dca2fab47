// A part of each query that writes entries. It gives them their second labels and their authors.
// $documents, $decisions: entry keys. $authors: [entry key, name, whether it is a bot].
CALL { UNWIND $documents AS key MATCH (entry:Entry {key: key}) SET entry:Document }
CALL { UNWIND $decisions AS key MATCH (entry:Entry {key: key}) SET entry:Decision }
CALL {
  UNWIND $authors AS row
  MERGE (person:Person {name: row[1]}) ON CREATE SET person.id = 'person:' + row[1], person.bot = row[2]
  WITH row, person MATCH (entry:Entry {key: row[0]})
  CREATE (person)-[:AUTHORED]->(entry)
}
