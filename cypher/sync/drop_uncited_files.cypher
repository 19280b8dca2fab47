// Remove the files and the people that nothing leads to any more.
CALL {
  MATCH (file:File) WHERE NOT (file)<-[:CITES]-()
  WITH file WHERE outdegree(file) = 0
  DELETE file
}
MATCH (person:Person) WHERE NOT (person)-[:AUTHORED]->()
DELETE person
