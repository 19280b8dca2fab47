// Drop vectors and extractive summaries. No record is touched.
// $epoch: a new id, which invalidates every cache.
MATCH (store:Store)
SET store.epoch = $epoch
WITH store
CALL { MATCH (entry:Entry) SET entry.vectors = null, entry.vector_model = null, entry.summary_tried = null }
CALL { MATCH (entry:Entry) WHERE entry.summary_by = 'extract' SET entry.summary = '', entry.summary_by = null }
CALL { MATCH (thread:Thread) WHERE thread.summary_by = 'extract' SET thread.summary_of = '' }
CALL { MATCH (record:Record) SET record.vectors = null, record.vector_model = null }
