// Each index with its state. One that is not OPERATIONAL is still being built.
CALL db.indexes() YIELD label, properties, status
RETURN collect([label, properties, status])
