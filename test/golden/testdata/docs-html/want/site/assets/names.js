// How every page treats the names of kinds and fields.
"use strict";

// folded makes vmSize, VMSize and vm_size one word.
function folded(name) {
  return name.toLowerCase().replace(/(?<=[^_-])[_-]+/g, "");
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
