// The one statement that makes a small graph. The steps that create nodes and edges replace the
// comment. An edge finds its ends by their place in `nodes`, so no index is needed.
WITH [] AS nodes /*steps*/ RETURN size(nodes) AS nodes
