// How every page treats the names of kinds and fields.
"use strict";

// folded makes vmSize, VMSize and vm_size one word.
function folded(name) {
  return name.toLowerCase().replace(/(?<=[^_-])[_-]+/g, "");
}

// likeness says, from 0 to 1, how well a folded name stands for another. It may be
// misspelt, and if mayBePart is set, it may be a part of the other or hold it.
function likeness(name, other, mayBePart) {
  const longer = Math.max(name.length, other.length), shorter = Math.min(name.length, other.length);
  const allowed = Math.floor(longer / (mayBePart ? 4 : 6));
  const edits = longer - shorter <= allowed ? editsBetween(name, other) : Infinity;
  if (edits <= allowed) return 1 - edits / longer;
  if (!mayBePart) return 0;
  if (other.startsWith(name)) return 0.6 + (0.1 * shorter) / longer;
  return shorter > 2 && (other.includes(name) || name.includes(other)) ? 0.2 + (0.3 * shorter) / longer : 0;
}

// editsBetween counts the letters to add, drop or replace. Swapping two neighbours is one edit.
function editsBetween(a, b) {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = (rows[i] = [i]);
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(row[j - 1] + 1, rows[i - 1][j] + 1, rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1), isSwap ? rows[i - 2][j - 2] + 1 : Infinity);
    }
  }
  return rows[a.length][b.length];
}

// allowBreaks lets long names and paths wrap between their words. It is a script's
// work because the markup for it would add a fifth to a large page.
function allowBreaks(element) {
  const shortWord = 18;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    // Text with spaces, such as a rule, wraps at those.
    if (walker.currentNode.length > shortWord && !walker.currentNode.data.includes(" ")) texts.push(walker.currentNode);
  }
  for (const text of texts) {
    // A key or a kind is split at its capitals and underscores only if it is long.
    const parts = text.data.split(/(?<=[./])/).flatMap((part) => (part.length > shortWord ? part.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=_)/) : part));
    text.replaceWith(...parts.flatMap((part, i) => (i ? [document.createElement("wbr"), part] : part)));
  }
}

// The fields of a tree get their turn when they are opened.
document.querySelectorAll("h1, main h2, .crumbs, .kinds li > a, .side > a, .names dd, .diagram, table code, .listing h3").forEach(allowBreaks);
