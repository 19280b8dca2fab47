"""Episodes, lessons, and the facts made from them and from entries.

`consolidation` runs an extractor and stores its claims as evidence. `deriving` makes Fact nodes of
that evidence. `beliefs` says which of them hold.
"""
