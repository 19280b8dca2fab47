// An entry is someone else's text. Its HTML stays text, and it can load nothing.
import MarkdownIt from "markdown-it";

import { ENTRY_ID } from "./titles.js";

const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
const { rules } = markdown.renderer;
const { escapeHtml } = markdown.utils;

// Commit messages and documents are wrapped by hand, at a width that the reader does not have.
const WRAPPED = /\n(?<=^(?![\w-]+: ).{45,}(?<!  |\\)\n)(?![\w-]+: |(?:closes|fixes|refs?) #)/gim;

markdown.core.ruler.before("inline", "unwrap", ({ tokens, env }) => {
  if (!["commit", "document"].includes(env.of?.source_kind)) return;
  for (const each of tokens.filter(({ type }) => type === "inline")) {
    each.content = each.content.replace(WRAPPED, " ");
  }
});

// The title is shown above the text, so a first heading or paragraph that only repeats it goes.
markdown.core.ruler.push("untitle", ({ tokens, env: { of: entry } }) => {
  const [open, first] = tokens;
  if (!entry?.title || first?.type !== "inline") return;
  const [words, title] = [plainLine(first.content), plainLine(entry.title)];
  const isRepeat =
    open.type === "heading_open"
      ? title === words || title.endsWith(`: ${words}`)
      : entry.source_kind === "commit" && title === words;
  if (isRepeat) tokens.splice(0, 3);
});

/** A line of markdown as the words that it shows. */
export function plainLine(line) {
  const [{ children }] = markdown.parseInline(line.replace(/^\s*(#{1,6}|[->*+]) +/, ""), {});
  return children
    .map((each) => (each.type.endsWith("break") ? " " : each.content))
    .join("")
    .trim();
}

/** Whether an entry's title was only made from its first line, as a reply's is. */
export function opensWithTitle({ title, body, source_kind, is_decision }) {
  const [line] = (body ?? "").trim().split("\n", 1);
  if (!title || source_kind || is_decision || line.startsWith("#")) return false;
  const isCut = title.endsWith("…") && plainLine(line).startsWith(title.slice(0, -1));
  return isCut || [line, plainLine(line)].includes(title);
}

/** An excerpt without the marks of emphasis, code, headings and tables. */
export function unmarked(text) {
  return text
    .replace(/\*\*|`|^#+ |\\(?=_)/gm, "")
    .replace(/\|(?: ?:?-+:? ?\|)+/g, "|")
    .replace(/\|\s+\|(\s+\|)?/g, "| ");
}

function opening(address, linkToPath) {
  const own = linkToPath?.(address);
  if (own) return `<a href="${escapeHtml(own)}">`;
  const target = escapeHtml(address ?? "");
  return /^(https?:\/\/|mailto:)/i.test(target)
    ? `<a href="${target}" target="_blank" rel="noopener noreferrer">`
    : `<a class="unlinked" title="${target}">`;
}

rules.link_open = (tokens, at, _, given) => opening(tokens[at].attrGet("href"), given.linkToPath);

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

/**
 * `of` is the entry whose text it is, and `words` are marked. `linkTo` may give an `href` and a
 * `label` for a mentioned entry, and `linkToPath` an address for a link to a file.
 */
export function toHtml(text, given) {
  // In a note or a commit, a line such as `[1]: notes` would define a link, and vanish.
  markdown[given.of?.source_kind === "document" ? "enable" : "disable"]("reference");
  return markdown.render(text, given);
}
