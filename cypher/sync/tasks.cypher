// The post-commit tasks that are still to do.
// `arrived` lists new or reworded nodes. `forgotten` lists nodes whose traces must go.
// `removed` lists local entries that are gone. `keeps_files`: no file can have lost a citation.
MATCH (due:Due)
RETURN collect([due.revision, due.arrived, due.forgotten, coalesce(due.removed, []),
                coalesce(due.keeps_files, false), coalesce(due.has_given, false)])
