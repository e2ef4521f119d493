// Finds the keys in some lines of YAML, JSON, HCL or Go.
"use strict";

// leavesOf returns each value in the lines, with the keys that lead to it. The lines
// may be from anywhere in a file, commented out, or part of a diff.
const leavesOf = (() => {
  const keyToken = /(?<![^\s{[,#+/-])(["']?)(?<key>[A-Za-z_$][\w./-]*)\1(?::(?=\s|$|["[{])|\s+=(?!=)|(?<!["'])(?= \{(?!\{)))/;
  const otherToken = /(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*')|(?<opens>[{[])|(?<closes>[}\]])/;
  const token = new RegExp(`${keyToken.source}|${otherToken.source}`, "g");

  // A search box turns each line break into a space. What is left of a key's indent is
  // the run of blanks before it, with any marks of a list, a comment or a diff.
  function indentAt(text, at) {
    let start = at;
    while (start > 0 && " \t#+-/".includes(text[start - 1])) start--;
    return at - start;
  }

  // tokensOf returns the keys and the brackets outside of strings, each with the text up to the next.
  function tokensOf(text) {
    const matches = [...text.matchAll(token)].filter(({ groups }) => groups.key ?? groups.opens ?? groups.closes);
    return matches.map((match, i) => ({
      ...match.groups,
      indent: indentAt(text, match.index),
      after: text.slice(match.index + match[0].length, matches[i + 1]?.index),
    }));
  }

  return (text) => {
    const entries = [];
    // A block has an indent, unless a bracket opened it. Its latest entry owns the next block.
    const blocks = [{ owner: { keys: [] } }];
    const tokens = tokensOf(text);
    tokens.forEach(({ key, opens, closes, indent, after }, i) => {
      while (key && indent < blocks.at(-1).indent) blocks.pop();
      const block = blocks.at(-1);
      if (opens) {
        blocks.push({ owner: block.latest ?? block.owner });
      } else if (closes) {
        blocks.length = Math.max(1, blocks.findLastIndex((each) => !each.indent));
      } else if (!block.owner.isText) {
        const value = after.replace(/(?:^|\s)#.*/, "").replace(/^[\s"'-]+|[\s"',+/-]+$/g, "");
        block.owner.hasKeys = true;
        block.latest = { keys: [...block.owner.keys, key], value, isText: /^[|>]/.test(value) && tokens[i + 1]?.indent > indent };
        entries.push(block.latest);
        if ((!value || block.latest.isText) && tokens[i + 1]?.key) blocks.push({ owner: block.latest, indent: tokens[i + 1].indent });
      }
    });
    return entries.filter((entry) => !entry.hasKeys).map(({ keys, value }) => ({ keys, value }));
  };
})();
