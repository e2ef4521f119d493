// Finds the keys in some lines of YAML, JSON, HCL or Go.
"use strict";

// leavesOf returns each value in the lines, with the keys that lead to it. The lines
// may be from anywhere in a file, commented out, or part of a diff. An entry isDeeper
// if the lines go on to leave its block, so that the keys above it are not known.
const leavesOf = (() => {
  const keyToken = /(?<![^\s{[,#+/-])(["']?)(?<key>[A-Za-z_$][\w./-]*)\1(?::(?=\s|$|["[{])|\s+=(?!=)|(?<!["'])(?= \{(?!\{)))/;
  const otherToken = /(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*')|(?<opens>[{[])|(?<closes>[}\]])/;
  const token = new RegExp(`${keyToken.source}|${otherToken.source}`, "g");

  // A search box turns each line break into a space. What is left of a key's indent is
  // the run of blanks before it, with any marks of a list, a comment or a diff.
  function indentAt(text, at) {
    const maxIndent = 200;
    return text.slice(Math.max(0, at - maxIndent), at).match(/(?:[\s#+-]|\/\/)*$/)[0].length;
  }

  // tokensOf returns the keys and the brackets outside of strings, each with the text up to the next.
  function tokensOf(text) {
    const isInRemark = ({ index }) => /[^\s:] {1,2}# ?$/.test(text.slice(Math.max(0, index - 5), index));
    const matches = [...text.matchAll(token)].filter((match) => (match.groups.key ? !isInRemark(match) : (match.groups.opens ?? match.groups.closes)));
    return matches.map((match, i) => ({
      ...match.groups,
      indent: indentAt(text, match.index),
      after: text.slice(match.index + match[0].length, matches[i + 1]?.index).replace(/(?:^|\s)(?:#|\/\/).*/, ""),
    }));
  }

  return (text) => {
    const entries = [];
    // A block has an indent, unless a bracket opened it. Its latest entry owns the next block.
    const blocks = [{ owner: { keys: [] } }];
    let leastIndent = Infinity, hasLeftBlock = false;
    const isCommentedOut = /^\s*#/.test(text);
    const tokens = tokensOf(isCommentedOut ? text.replace(/(?<!\S)#/g, " ") : text);
    tokens.forEach(({ key, opens, closes, indent, after }, i) => {
      while (key && indent < blocks.at(-1).indent) blocks.pop();
      const block = blocks.at(-1), next = tokens[i + 1];
      if (opens) {
        blocks.push({ owner: block.latest ?? block.owner });
      } else if (closes) {
        const opened = blocks.findLastIndex((each) => !each.indent);
        hasLeftBlock ||= opened === 0;
        blocks.length = Math.max(1, opened);
      } else if (!block.owner.isText) {
        if (blocks.length === 1) {
          if (hasLeftBlock || indent < leastIndent) for (const entry of entries) entry.isDeeper = true;
          [leastIndent, hasLeftBlock] = [Math.min(leastIndent, indent), false];
        }
        const isText = /^\s*[|>]/.test(after) && next?.indent > indent;
        block.owner.hasKeys = true;
        block.latest = { keys: [...block.owner.keys, key], value: after.replace(/^[\s"'-]+|[\s"',+-]+$/g, ""), indent, isText };
        entries.push(block.latest);
        if (next?.key && (isText || /^[\s+-]*$/.test(after))) blocks.push({ owner: block.latest, indent: next.indent });
      }
    });
    return entries.filter((entry) => !entry.hasKeys);
  };
})();
