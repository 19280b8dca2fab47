"""Types and pure rules. Imported by every package; imports none of them."""
