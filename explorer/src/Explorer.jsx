// The served page.
import { go, href, question, useAddress } from "./address.js";
import { get, hasToken, keepToken, storeGraph } from "./api.js";
import { Frame } from "./Frame.jsx";
import { useShownGraph } from "./graph/shown.js";
import { useLoaded } from "./loading.js";
import { Form, Progress } from "./parts.jsx";
import { Reader } from "./reader/Reader.jsx";
import { Stored } from "./reader/Stored.jsx";
import { useTheme } from "./theme.js";
import * as cypher from "./views/cypher.jsx";
import * as facts from "./views/facts.jsx";
import * as path from "./views/path.jsx";
import * as search from "./views/search.jsx";
import * as threads from "./views/threads.jsx";

// Each has a `name`, a `load` that gives its results with their `graph`, and a `Panel`.
const VIEWS = { threads, search, facts, path, cypher };

export function Explorer() {
  const caller = useLoaded("caller", () => get("whoami"));
  if (caller.data) return <Views caller={caller.data} />;
  return caller.error ? <Entrance error={caller.error} /> : null;
}

function Views({ caller }) {
  const address = useAddress();
  const view = Object.hasOwn(VIEWS, address.view) ? VIEWS[address.view] : threads;
  const asked = href(question(address));
  const results = useLoaded(asked, () => view.load(address));
  const shown = useShownGraph(storeGraph, address, results);
  const offered = Object.entries(VIEWS).filter(([, each]) => each !== cypher || caller.cypher);
  const filters = view === search ? question(address) : {};

  const bar = (
    <>
      <nav aria-label="Views">
        {offered.map(([key, each]) => (
          <a href={href({ view: key, from: address.from })} aria-current={each === view && "page"}>
            {each.name}
          </a>
        ))}
      </nav>
      <Form
        role="search"
        shows={filters.query}
        submit={({ query }) => go({ ...filters, view: "search", query, from: address.from })}
      >
        <input
          type="search"
          name="query"
          defaultValue={filters.query ?? ""}
          placeholder="Search, or ask a question"
          aria-label="Search"
        />
        <kbd>/</kbd>
      </Form>
      {caller.tenant !== "default" && <span class="badge">{caller.tenant}</span>}
    </>
  );
  const panel = (
    <>
      <view.Panel address={address} results={results.data} />
      <Progress {...results} />
    </>
  );
  const reader = address.node && (
    <Reader key={address.node} address={address} shown={shown} offersPath>
      <Stored address={address} shown={shown} />
    </Reader>
  );
  return <Frame {...{ address, bar, panel, shown, reader }} />;
}

function Entrance({ error }) {
  useTheme();
  if (error.code !== "token") return <Progress error={error} />;

  function submit({ token }) {
    keepToken(token);
    location.reload();
  }
  return (
    <Form class="entrance" submit={submit}>
      <h1>Threadgraph</h1>
      <p class="note">
        This server needs a token, from <code>threadgraph create-token</code>. It is kept until you
        close this tab.
      </p>
      <input type="password" name="token" aria-label="Token" placeholder="tg_…" autofocus />
      <button class="primary">Open</button>
      {hasToken() && <Progress error={error} />}
    </Form>
  );
}
