// Strike off finished work.
// $revisions: the changes that left it.
MATCH (due:Due) WHERE due.revision IN $revisions
DELETE due
