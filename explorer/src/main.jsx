import { render } from "preact";

import { Explorer } from "./Explorer.jsx";
import { Exported } from "./Exported.jsx";

// An exported page carries its graph. A served one asks the API.
const carried = document.getElementById("subgraph");
const root = document.getElementById("app");
root.replaceChildren();
render(carried ? <Exported whole={JSON.parse(carried.textContent)} /> : <Explorer />, root);
