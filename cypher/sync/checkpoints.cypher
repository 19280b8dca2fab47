// How each file group looked when this checkout last took it in, and when it was last in step.
// $checkout: the checkout.
MATCH (seen:Seen) WHERE seen.checkout = $checkout
RETURN collect(seen.key), collect(seen.signature), collect(seen.in_step_at)
