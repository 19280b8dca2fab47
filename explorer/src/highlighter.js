// A worker that colours source code. It is a file of its own, so an exported page does not carry it,
// and a text that is slow to colour does not hold up the page.
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import cmake from "highlight.js/lib/languages/cmake";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import kotlin from "highlight.js/lib/languages/kotlin";
import makefile from "highlight.js/lib/languages/makefile";
import markdown from "highlight.js/lib/languages/markdown";
import perl from "highlight.js/lib/languages/perl";
import php from "highlight.js/lib/languages/php";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";

// Each language is also known by its usual extensions.
const lowlight = createLowlight({
  ...{ bash, c, cmake, cpp, csharp, css, dockerfile, go, ini, java, javascript, json, kotlin },
  ...{ makefile, markdown, perl, php, python, ruby, rust, sql, typescript, xml, yaml },
});
lowlight.registerAlias({ cmake: "cmakelists.txt", python: "pyi", ruby: "rake", makefile: "am" });

/** Each line as pairs of a text and its class. */
function linesOf(tree) {
  const lines = [[]];
  function add(node, kind) {
    node.children?.forEach((child) => add(child, node.properties?.className[0] ?? kind));
    node.value?.split("\n").forEach((text, at) => {
      if (at) lines.push([]);
      if (text) lines.at(-1).push([text, kind]);
    });
  }
  add(tree);
  return lines;
}

onmessage = ({ data: { name, text }, ports: [reply] }) => {
  const language = [name, name.split(".").at(-1)].find(lowlight.registered);
  if (language) reply.postMessage(linesOf(lowlight.highlight(language, text)));
};
