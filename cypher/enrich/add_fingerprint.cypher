// Remember one more.
// $name: its name. $key: what its vectors are marked with. $fingerprint: that vector, as JSON.
MERGE (model:Model {name: $name, key: $key})
SET model.fingerprint = $fingerprint
