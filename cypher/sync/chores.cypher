// Work that earlier changes left.
// `arrived` lists new or reworded nodes. `forgotten` lists nodes whose traces must go.
MATCH (due:Due)
RETURN collect([due.revision, due.arrived, due.forgotten])
