// How one file group looked when this checkout last took it in, and when it was last in step.
// $slot: the checkout and the group's key, joined.
OPTIONAL MATCH (seen:Seen {slot: $slot})
RETURN seen.signature, seen.in_step_at
