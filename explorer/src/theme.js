import { useEffect, useState } from "preact/hooks";

const KEY = "threadgraph-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

// Storage throws in a sandboxed frame, where an exported page may well be shown.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** The system's theme until the reader picks the other, and a function that switches. */
export function useTheme() {
  const [picked, setPicked] = useState(() => withStorage((storage) => storage.getItem(KEY)));
  const [isSystemDark, setSystemDark] = useState(system.matches);
  useEffect(() => system.addEventListener("change", ({ matches }) => setSystemDark(matches)), []);
  const theme = picked ?? (isSystemDark ? "dark" : "light");
  document.documentElement.dataset.theme = theme;

  function toggle() {
    const other = theme === "dark" ? "light" : "dark";
    const kept = (other === "dark") === isSystemDark ? null : other;
    withStorage((storage) => (kept ? storage.setItem(KEY, kept) : storage.removeItem(KEY)));
    setPicked(kept);
  }
  return [theme, toggle];
}
