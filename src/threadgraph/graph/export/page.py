"""The explorer's graph view as one HTML file, which needs no server and no network."""

import base64
import hashlib
import html
from pathlib import Path

from threadgraph.results.answers import Subgraph
from threadgraph.text.controls import inert_json

ASSETS = Path(__file__).with_name("assets")
"""The explorer's files, built from explorer/ in the source tree. The service serves them too."""

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Threadgraph</title>
<style id="__________cytoscape_stylesheet">{style}</style>
</head>
<body>
<div id="app"><noscript>This page needs JavaScript.</noscript></div>
<script id="subgraph" type="application/json">{graph}</script>
<script>{script}</script>
<pre id="licences" hidden>{licences}</pre>
</body>
</html>
"""


def render(subgraph: Subgraph) -> str:
    script, style, licences = (
        (ASSETS / name).read_text("utf-8")
        for name in ("explorer.js", "explorer.css", "LICENSES.txt")
    )
    policy = (
        f"default-src 'none'; script-src {allowed(script)}; style-src {allowed(style)}; "
        "base-uri 'none'; form-action 'none'"
    )
    # With no `<` in it, no text can end the element or open a comment.
    graph = inert_json(subgraph.model_dump_json()).replace("<", "\\u003c")
    return _PAGE.format(
        policy=policy, style=style, graph=graph, script=script, licences=html.escape(licences)
    )


def allowed(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"
