// The post-commit tasks that are still to do.
// `arrived` lists new or reworded nodes. `forgotten` lists nodes whose traces must go.
MATCH (due:Due)
RETURN collect([due.revision, due.arrived, due.forgotten])
