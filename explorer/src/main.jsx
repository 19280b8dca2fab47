import { render } from "preact";

import { storeGraph } from "./api.js";
import { Explorer } from "./Explorer.jsx";
import { Exported } from "./Exported.jsx";
import { findTitlesIn } from "./titles.js";

// An exported page carries its graph. A served one asks the API.
const carried = document.getElementById("subgraph");
const root = document.getElementById("app");
root.replaceChildren();
if (!carried) findTitlesIn(storeGraph);
render(carried ? <Exported whole={JSON.parse(carried.textContent)} /> : <Explorer />, root);
