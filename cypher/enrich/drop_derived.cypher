// Drop vectors and extractive summaries. No record is touched.
// $epoch: a new id, which invalidates every cache.
MATCH (store:Store)
SET store.epoch = $epoch
WITH store
CALL {
  MATCH (entry:Entry)
  FOREACH (step IN [{vectors: null}, {vector_model: null}, {summary_tried: null}] | SET entry += step)
}
CALL { MATCH (entry:Entry) WHERE entry.summary_by = 'extract' SET entry.summary = '', entry.summary_by = null }
CALL { MATCH (thread:Thread) WHERE thread.summary_by = 'extract' SET thread.summary_of = '' }
CALL { MATCH (record:Record) SET record.vectors = null WITH record SET record.vector_model = null }
