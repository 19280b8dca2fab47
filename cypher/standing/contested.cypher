// The ids of the entries that an edge may have taken out of force.
MATCH (:Entry)-[:SUPERSEDES|AMENDS|REVERTS]->(older:Entry)
RETURN collect(DISTINCT older.entry_id)
