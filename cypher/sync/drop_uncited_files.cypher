// Remove the files and the people that nothing leads to any more.
CALL { MATCH (file:File) WHERE NOT (file)<-[:CITES]-() AND NOT (file)-[:DEFINES]->() DELETE file }
MATCH (person:Person) WHERE NOT (person)-[:AUTHORED]->()
DELETE person
