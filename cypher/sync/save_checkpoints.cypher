// Note how file groups look now, and that writes to some of them have reached the mirror.
// $checkout: the checkout. $groups: [key, signature, revision in step or -1, markdown or null].
// $mirrored: keys with nothing pending any more.
CALL {
  UNWIND $groups AS row
  MERGE (seen:Seen {slot: $checkout + row[0]})
  SET seen.checkout = $checkout, seen.key = row[0], seen.signature = row[1],
      seen.in_step_at = row[2], seen.markdown = coalesce(row[3], seen.markdown)
}
CALL { MATCH (pending:Pending {checkout: $checkout}) WHERE pending.key IN $mirrored DELETE pending }
