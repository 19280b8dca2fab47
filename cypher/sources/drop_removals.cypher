// Drop the marks of removed entries. An index that missed any finds its count wrong, and starts anew.
MATCH (gone:Gone)
DELETE gone
