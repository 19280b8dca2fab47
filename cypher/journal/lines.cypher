// Every line of the journal, the origin of each, and the ids of the unmerged ones.
// One aggregation: a list carried into a second one would be hashed again for each of its rows.
CALL { MATCH (line:Record) RETURN line UNION ALL MATCH (line:Note) WHERE line.local IS NULL RETURN line }
RETURN collect(line.record), collect(line.home), collect(CASE WHEN line.unmerged THEN line.id END)
