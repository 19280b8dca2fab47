// Moving through the repository's folders.
import { useLayoutEffect, useRef } from "preact/hooks";

import { href } from "../address.js";

export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
export const sourceOf = (file) => href({ view: "source", file });

/** `opening` gives a folder's link. A `file` comes last, and is no link. */
export function Crumbs({ folder = "", file, opening }) {
  const parts = folder.split("/").filter(Boolean);
  return (
    <nav class="crumbs" aria-label="Folder">
      <a href={opening("")}>Repository</a>
      {parts.map((part, at) => (
        <a href={opening(parts.slice(0, at + 1).join("/"))}>{part}</a>
      ))}
      {file && <h1>{file}</h1>}
    </nav>
  );
}

/** A ref for a folder's list. A link to another folder goes away, so the new list takes the focus. */
export function useFocusInList(folder, isShown) {
  const [list, last] = [useRef(), useRef(folder)];
  useLayoutEffect(() => {
    if (!isShown || last.current === folder) return;
    last.current = folder;
    if (document.activeElement === document.body) list.current?.querySelector("a")?.focus();
  }, [folder, isShown]);
  return list;
}
