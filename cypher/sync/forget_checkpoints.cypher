// Make every checkout read all its files again.
MATCH (seen:Seen)
SET seen.signature = '', seen.in_step_at = -1
