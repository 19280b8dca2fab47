// An entry is someone else's text. Its HTML stays text, and it can load nothing.
import MarkdownIt from "markdown-it";

import { ENTRY_ID } from "./titles.js";

const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
// A line such as `[1]: notes` would define a link, and vanish.
markdown.disable("reference");
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
const { rules } = markdown.renderer;
const { escapeHtml } = markdown.utils;

function opening(address) {
  const target = escapeHtml(address ?? "");
  return /^(https?:\/\/|mailto:)/i.test(target)
    ? `<a href="${target}" target="_blank" rel="noopener noreferrer">`
    : `<a class="unlinked" title="${target}">`;
}

rules.link_open = (tokens, at) => opening(tokens[at].attrGet("href"));

rules.image = (tokens, at) => {
  const label = escapeHtml(tokens[at].content || tokens[at].attrGet("src"));
  return `${opening(tokens[at].attrGet("src"))}[image: ${label}]</a>`;
};

// The page's policy blocks the style attribute that would align a cell.
rules.th_open = rules.td_open = (tokens, at) => {
  const side = tokens[at].attrGet("style")?.split(":")[1] ?? "left";
  return `<${tokens[at].tag} class="${side}">`;
};

function withLinks(html, tokens, at, { linkTo }) {
  const link = tokens.findLast(({ type }, each) => each < at && type.startsWith("link_"));
  if (link?.type === "link_open") return html;
  return html.replace(ENTRY_ID, (written, bracketed, plain) => {
    const found = linkTo?.(`entry:${bracketed ?? plain}`);
    if (!found) return written;
    return `<a href="${escapeHtml(found.href)}" title="${written}">${escapeHtml(found.label)}</a>`;
  });
}

function marked(text, words) {
  const isWhole = !words || text.search(ENTRY_ID) >= 0;
  return (isWhole ? [text] : text.split(words))
    .map((part, at) => (at % 2 ? `<mark>${escapeHtml(part)}</mark>` : escapeHtml(part)))
    .join("");
}

rules.text = (tokens, at, _, given) =>
  withLinks(marked(tokens[at].content, given.words), tokens, at, given);

rules.code_inline = (tokens, at, _, given) =>
  `<code>${withLinks(marked(tokens[at].content, given.words), tokens, at, given)}</code>`;

/** A pattern that splits a text at the longer words of a query. */
export function wordsOf(query = "") {
  const words = query.match(/[\p{L}\p{N}]{4,}/gu) ?? query.match(/[\p{L}\p{N}]+/gu);
  return words && new RegExp(`(${words.join("|")})`, "iu");
}

/** `linkTo` may give an `href` and a `label` for a mentioned entry, to show in place of its id. */
export const toHtml = (text, linkTo, words) => markdown.render(text, { linkTo, words });
