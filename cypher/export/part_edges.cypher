// A part that creates edges of one type. Each row is [source, target, properties].
UNWIND /*rows*/ AS row
MATCH (source:Importing {importing: row[0]})
WITH row, source MATCH (target:Importing {importing: row[1]})
CREATE (source)-[edge:/*name*/]->(target) SET edge = row[2]
