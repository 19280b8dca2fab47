// Source code as text in colours. It is plain until the worker answers.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

import { nameOf } from "./paths.jsx";

const LONGEST_LINE = 2000;
// These would be invisible, break a line, or turn the text around them.
const CONTROLS = /[\0-\x08\n-\x1f\x7f\u2028-\u202e\u2066-\u2069]/g;

function legible(line) {
  const spelt = (control) => `<U+${control.charCodeAt().toString(16).padStart(4, 0)}>`;
  const rest = line.length - LONGEST_LINE;
  const cut = rest > 0 ? ` … and ${rest.toLocaleString("en")} more characters` : "";
  return line.slice(0, LONGEST_LINE).replace(CONTROLS, spelt) + cut;
}

// The worker is loaded once, while the first file is still on its way.
let worker;
export const loadHighlighter = () => (worker ??= new Worker("assets/highlighter.js"));

/** Each line as pairs of a text and its class. */
export function useHighlighted(path, lines) {
  const text = useMemo(() => lines.map(legible).join("\n"), [lines]);
  const plain = useMemo(() => text.split("\n").map((line) => [[line]]), [text]);
  const [answer, setAnswer] = useState();
  // It is asked before the plain lines are drawn, so that it works meanwhile.
  const reply = useMemo(() => {
    const { port1, port2 } = new MessageChannel();
    loadHighlighter().postMessage({ name: nameOf(path).toLowerCase(), text }, [port2]);
    return port1;
  }, [path, text]);
  useLayoutEffect(() => {
    reply.onmessage = ({ data }) => setAnswer({ text, data });
    return () => reply.close();
  }, [reply]);
  return answer?.text === text ? answer.data : plain;
}

export const coloured = (line) =>
  line.map(([text, kind]) => (kind ? <span class={kind}>{text}</span> : text));
