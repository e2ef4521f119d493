// The index that search_index.go writes, with what both rank.js and locate.js need of it.
"use strict";

// Constraints have a line for each allowed value and each rule's message.
function hasLine(constraints, line) {
  return `\n${constraints}\n`.includes(`\n${line}\n`);
}

// A field is known by its page and by `at`, where its numbers start in page.fields.
// The kind itself is at -1.
function prepareIndex(index, root) {
  // A field takes four numbers: its depth, key, description and constraints.
  const stride = 4;
  for (const page of [...index.pages, ...index.releases]) page.url = new URL(page.path, root).href;
  // Some hosts serve a page without its extension.
  const address = (url) => new URL(url).pathname.replace(/\.html$/, "");
  const here = index.pages.find((page) => address(page.url) === address(location.href));
  for (const page of index.pages) {
    const [version, group = ""] = page.apiVersion.split("/").reverse();
    Object.assign(page, { group, version, foldedKind: folded(page.kind) });
  }
  // Among equal matches, this page wins at almost any depth. Current versions come next, and then this group.
  const standingOf = ({ superseded, group, version }) => (superseded ? -12 : 0) + (group === here?.group ? 3 : 0) - (version.includes("alpha") ? 0.5 : 0);
  for (const page of index.pages) page.standing = page === here ? 25 : standingOf(page);

  return {
    ...index,
    stride,
    // A key has its other spellings with it, where they differ by more than case and underscores.
    spellings: index.keys.map((key, i) => [key, ...(index.spellings[i] ?? [])].map(folded)),
    lowerTexts: index.texts.map((text) => text.toLowerCase()),
    // A managed resource repeats most fields under these keys.
    keyPenalty: new Int8Array(index.keys.map((key) => (key === "status" ? 9 : key === "initProvider" ? 8 : 0))),

    // textsOf returns the numbers of a description and of the constraints.
    textsOf: (page, at) => (at < 0 ? [page.text, page.constraints ?? 0] : page.fields.slice(at + 2, at + stride)),

    // placeOfType returns the first place on a page that has a Go type, by its folded name.
    placeOfType(page, name) {
      const start = page.goTypes.indexOf(` ${name}:`);
      if (start >= 0) return stride * parseInt(page.goTypes.substr(start + name.length + 2, 10));
      return page.foldedKind === name ? -1 : undefined;
    },

    keysTo({ fields }, at) {
      const keys = [];
      for (let depth = at < 0 ? -1 : fields[at]; depth >= 0; at -= stride) if (fields[at] === depth) keys[depth--] = fields[at + 1];
      return keys;
    },
  };
}
