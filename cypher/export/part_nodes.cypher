// A part that creates nodes of one label. Each row is a node's properties, with its number.
UNWIND /*rows*/ AS row CREATE (node:/*name*/:Importing) SET node = row
