// Every line of the journal, and the origin of each.
// One aggregation: a list carried into a second one would be hashed again for each of its rows.
CALL { MATCH (line:Record) RETURN line UNION ALL MATCH (line:Note) RETURN line }
RETURN collect(line.record), collect(line.home)
