// All that a view shows is in the URL's fragment, so links, reloads and Back work.
import { useEffect, useState } from "preact/hooks";

import { reload } from "./loading.js";

const LISTS = ["open", "hide"];
const MOST_OPEN = 12;

function current() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const lists = LISTS.map((name) => [name, parameters.getAll(name)]);
  return Object.fromEntries([...parameters, ...lists]);
}

export function href(address) {
  const pairs = Object.entries(address).flatMap(([name, value]) =>
    [value].flat().flatMap((each) => (each ? [[name, each]] : [])),
  );
  return `#${new URLSearchParams(pairs)}`.replaceAll("%3A", ":").replaceAll("%2F", "/");
}

export function go(address) {
  location.hash = href(address);
}

/** For a form. Asking the same again sends a new request. */
export function ask(address) {
  if (href(question(address)) === href(question(current()))) reload();
  go(address);
}

/** What is typed to narrow a list. It is in the address, but adds no step to the history. */
export function useFilter() {
  function setFilter(filter) {
    history.replaceState(null, "", href({ ...current(), filter }));
    dispatchEvent(new Event("hashchange"));
  }
  return [useAddress().filter ?? "", setFilter];
}

export function useAddress() {
  const [address, setAddress] = useState(current);
  useEffect(() => {
    const follow = () => setAddress(current());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}

/** Where picking a node leads: to the node, expanded, or to the path that was waiting for an end. */
export function picking(address, id) {
  if (address.from) return { view: "path", a: address.from, b: id };
  const open = address.open.includes(id) ? address.open : [...address.open, id];
  return { ...address, node: id, open: open.slice(-MOST_OPEN) };
}

/** The part of an address that chooses a view's results, as opposed to what was done with them. */
export function question({ node, open, hide, from, alone, filter, ...asked }) {
  return asked;
}
