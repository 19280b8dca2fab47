// A file's source, with its reasons in the margin, and `why` and `history` for what is picked.
import { useLayoutEffect, useMemo } from "preact/hooks";

import { go, href } from "../address.js";
import { get } from "../api.js";
import { loadHighlighter } from "../code/highlighting.jsx";
import { Listing } from "../code/Listing.jsx";
import { Crumbs, folderOf, nameOf } from "../code/paths.jsx";
import { Reasons } from "../code/Reasons.jsx";
import { useLoaded } from "../loading.js";
import { counted, EntryRow, Progress } from "../parts.jsx";

export const layout = "list";

// The panel loads for itself, as picking a line needs no new copy of the file.
export function load() {
  loadHighlighter();
  return {};
}

const spelt = ({ first, last }) => (first === last ? `${first}` : `${first}-${last}`);

/** Each definition by the line that has its name, which may lie below a decorator or a type. */
function byNamingLine({ lines, definitions }) {
  function lineOf({ name, first, last }) {
    const has = (line) => !/^\s*@/.test(line) && line.includes(name.split(".").at(-1));
    return first + Math.max(lines.slice(first - 1, last).findIndex(has), 0);
  }
  return new Map(definitions.map((each) => [lineOf(each), each]));
}

/** The lines or the definition that an address picks, if the file has them. */
function pickedIn({ lines, definitions }, address) {
  if (address.name) return definitions.find((each) => each.name === address.name);
  const [first, last = first] = address.lines?.split("-").map(Number) ?? [];
  return first >= 1 && first <= last && last <= lines.length ? { first, last } : undefined;
}

export function Panel({ address }) {
  return <File key={address.file} address={address} path={address.file ?? ""} />;
}

function File({ address, path }) {
  const source = useLoaded(path, () => get("read-file", { path }));
  const blame = useLoaded(path, () => get("blame", { path }));
  const file = source.data;
  const starts = useMemo(() => file && byNamingLine(file), [file]);
  const picked = file && pickedIn(file, address);
  const here = { view: "source", file: path, tab: picked && address.tab };

  /** A name that several definitions have cannot stand for one of them. */
  function leadingTo(definition) {
    const isAlone = file.definitions.filter(({ name }) => name === definition.name).length === 1;
    return isAlone ? { ...here, name: definition.name } : { ...here, lines: spelt(definition) };
  }
  function pick(first, last) {
    const definition = first === last && starts.get(first);
    go(definition ? leadingTo(definition) : { ...here, lines: spelt({ first, last }) });
  }
  // The whole page listens, as nothing has the focus after a reload.
  useLayoutEffect(() => {
    function onKeyDown(event) {
      if (event.key !== "Escape" || !picked || address.node || event.target.matches("input"))
        return;
      event.stopPropagation();
      document.querySelector(".listing").focus();
      go({ ...here, tab: "" });
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
  return (
    <div class={`code-view source ${picked || address.tab ? "asking" : ""}`}>
      <header>
        <Crumbs
          folder={folderOf(path)}
          file={nameOf(path)}
          opening={(folder) => href({ view: "map", folder })}
        />
        {file && <span class="meta">{counted(file.lines.length, "line")}</span>}
        {file?.is_edited && <span class="badge decision">As last committed</span>}
        {file?.definitions.length > 0 && (
          <select
            aria-label="Go to a definition"
            value={file.definitions.indexOf(picked)}
            onChange={(event) => go(leadingTo(file.definitions[event.currentTarget.value]))}
          >
            <option value={-1} disabled>
              Go to a definition
            </option>
            {file.definitions.map((each, at) => (
              <option value={at}>{each.name}</option>
            ))}
          </select>
        )}
        <a class="on-narrow" href={href({ ...here, tab: "history" })}>
          About the file
        </a>
      </header>
      {file && <Progress error={blame.error} />}
      <div class="panes">
        {file?.lines.length > 0 ? (
          <Listing {...{ file, starts, picked, pick }} blame={blame.data} />
        ) : (
          <Unshown {...source} />
        )}
        {!source.isLoading && source.error?.code !== "not_found" && (
          <Aside {...{ address, here, file, picked, leadingTo }} />
        )}
      </div>
    </div>
  );
}

function Unshown({ data, error, isLoading }) {
  const said = data ? "This file is empty." : error?.code && error.message;
  return (
    <div class="unshown">
      {said ? <p class="note">{said}</p> : <Progress {...{ error, isLoading }} />}
    </div>
  );
}

function Aside({ address, here, file, picked, leadingTo }) {
  const holds = (each) => each.first <= picked.first && picked.last <= each.last && each !== picked;
  const around = picked && file.definitions.findLast(holds);
  let [target, heading] = [here.file, "This file"];
  if (picked?.name) {
    target += `::${picked.name}`;
    heading = <code>{around ? picked.name.split(".").at(-1) : picked.name}</code>;
  } else if (picked) {
    target += `:${spelt(picked)}`;
    heading = `${picked.first < picked.last ? "Lines" : "Line"} ${spelt(picked)}`;
  }
  // `why` on a whole file looks for moved code, which takes seconds in a long history.
  const tab = address.tab ?? (picked ? "why" : "history");
  return (
    <aside aria-label="Reasons">
      <header>
        <h2>
          {heading}
          {around && (
            <span class="within">
              {" in "}
              <a href={href(leadingTo(around))}>{around.name}</a>
            </span>
          )}
        </h2>
        <a
          class={picked ? "icon" : "icon on-narrow"}
          href={href({ ...here, tab: "" })}
          aria-label="Close"
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M4 4l8 8M12 4l-8 8" />
          </svg>
        </a>
      </header>
      {!picked && file?.decisions.length > 0 && (
        <ul class="rows" aria-label="Decisions">
          {file.decisions.map((entry) => (
            <EntryRow key={entry.id} {...{ address, entry }} />
          ))}
        </ul>
      )}
      <Reasons
        key={target}
        {...{ address, target }}
        isPart={Boolean(picked)}
        tab={tab}
        setTab={(tab) => go({ ...address, tab, diff: "" })}
        open={address.diff}
        setOpen={(diff) => go({ ...address, diff })}
      />
    </aside>
  );
}
