// The repository's tree, a folder at a time.
import { href, picking } from "../address.js";
import { everything } from "../api.js";
import { Mark } from "../parts.jsx";

export const name = "Files";
export const layout = "list";

export const load = ({ folder }) => everything("files", "items", { folder });

const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);
const opening = (folder) => href({ view: "files", folder });

export function Panel({ address, results }) {
  const parts = (address.folder ?? "").split("/").filter(Boolean);
  return (
    <div class="page">
      <nav class="crumbs" aria-label="Folder">
        <a href={opening("")}>Repository</a>
        {parts.map((part, at) => (
          <a href={opening(parts.slice(0, at + 1).join("/"))}>{part}</a>
        ))}
      </nav>
      {results?.length === 0 && <p class="note">There are no files here.</p>}
      {results?.length > 0 && (
        <table class="tree">
          <thead>
            <tr>
              <th>Name</th>
              <th class="number">Decisions</th>
              <th class="number">Commits</th>
              <th class="people">People</th>
            </tr>
          </thead>
          <tbody>
            {results.map((item) => (
              <Item key={item.path} address={address} {...item} />
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}

function Item({ address, path, is_folder, decisions, commits, people }) {
  const id = `file:${path}`;
  const why = href(picking(address, id));
  return (
    <tr>
      <td>
        <a href={is_folder ? opening(path) : why} aria-current={address.node === id}>
          {is_folder ? <b>{nameOf(path)}/</b> : nameOf(path)}
        </a>
      </td>
      <td class="number">
        {decisions > 0 && (
          <a href={why} aria-label={`Decisions about ${path}`}>
            <Mark kind="decision" /> {decisions}
          </a>
        )}
      </td>
      <td class="number">{commits > 0 && commits.toLocaleString("en")}</td>
      <td class="people">{people.map((each) => `${each.name} (${each.commits})`).join(", ")}</td>
    </tr>
  );
}
