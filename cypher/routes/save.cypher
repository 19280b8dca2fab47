// Keep the routes, and the threads that are still to follow them.
// $routes: JSON. $keys: those threads.
MATCH (store:Store)
SET store.routes = $routes, store.rerouted = $keys
