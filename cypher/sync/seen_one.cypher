// The same for one file group.
// $slot: the checkout and the group's key, joined.
OPTIONAL MATCH (seen:Seen {slot: $slot})
RETURN seen.signature, seen.in_step_at
