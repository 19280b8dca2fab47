// Remove finished post-commit tasks.
// $revisions: the changes that left it.
MATCH (due:Due) WHERE due.revision IN $revisions
DELETE due
