// The revision up to which an extractor has read every source. Only the last one used has any.
// $extractor: its name.
MATCH (store:Store)
RETURN CASE store.mined_by WHEN $extractor THEN store.mined_until ELSE 0 END
