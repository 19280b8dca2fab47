// How many nodes of each label and edges of each type there are. The engine keeps these counts.
CALL db.meta.stats() YIELD labels, relTypes
RETURN labels, relTypes
