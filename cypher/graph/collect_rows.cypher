// A user's query with its rows collected into one, for a server that caps the number of rows.
// The query and its column names replace the two comments.
CALL { /*query*/ }
RETURN collect([/*columns*/])
