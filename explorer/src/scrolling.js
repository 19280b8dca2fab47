// Keeping the reader's place.
import { useLayoutEffect } from "preact/hooks";

const places = new Map();

/** A pane goes back to where it was under this key, or else to `target`, once that has loaded. */
export function usePlace(ref, key, target) {
  useLayoutEffect(() => {
    const [pane, wanted] = [ref.current, places.get(key)];
    function restore() {
      const found = wanted === undefined && target && pane.querySelector(target);
      if (found) found.scrollIntoView({ block: "center" });
      else pane.scrollTop = wanted ?? 0;
      const isThere = wanted === undefined ? found || !target : pane.scrollTop >= wanted - 1;
      if (isThere) settle();
    }
    const note = () => pane.offsetParent && places.set(key, pane.scrollTop);
    function settle() {
      watcher.disconnect();
      pane.addEventListener("scroll", note);
    }
    const watcher = new MutationObserver(restore);
    watcher.observe(pane, { childList: true, subtree: true });
    const moves = ["wheel", "touchstart", "pointerdown", "keydown"];
    moves.forEach((name) => pane.addEventListener(name, settle, { passive: true }));
    restore();
    return () => {
      watcher.disconnect();
      pane.removeEventListener("scroll", note);
      moves.forEach((name) => pane.removeEventListener(name, settle));
    };
  }, [key]);
}
