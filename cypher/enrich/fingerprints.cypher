// The models that have answered to a name, each with its vector for a fixed text.
// $name: that name.
MATCH (model:Model {name: $name})
RETURN collect([model.key, model.fingerprint])
