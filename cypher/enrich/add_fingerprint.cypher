// Record what a served model makes of a fixed text, by which it is known again.
// $name: its name. $key: what its vectors are marked with. $fingerprint: that vector, as JSON.
MERGE (model:Model {name: $name, key: $key})
SET model.fingerprint = $fingerprint
