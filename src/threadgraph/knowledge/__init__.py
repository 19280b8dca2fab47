"""Episodes, lessons and the facts consolidated from them."""
