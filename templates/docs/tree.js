// The tree of fields on a kind's page: opening it at the field that an address
// names, or as near to that as it gets. The page reads without any of this.
"use strict";

const fieldTree = (() => {
  const tree = document.querySelector(".tree");
  const prepared = new Set();
  // Breaks in the names of thousands of open fields would double the time to lay them out.
  const maxWithBreaks = 1000;

  // The markup has each id inside its field, where a link makes a browser open
  // the field by itself. Here the script does the opening, and needs a field's id
  // to find it while it is folded.
  function liftIds(root) {
    for (const body of root.querySelectorAll(".field > div[id]")) {
      body.parentElement.id = body.id;
      body.removeAttribute("id");
    }
  }

  // A very large tree keeps its branches in <noscript>, which a browser that
  // runs scripts only skims. Each is parsed when it is first needed.
  function unpack(packed) {
    const template = document.createElement("template");
    template.innerHTML = packed.textContent;
    liftIds(template.content);
    packed.replaceWith(template.content);
  }

  function prepare(field) {
    if (prepared.has(field)) return;
    prepared.add(field);
    const packed = field.querySelector(":scope > div > noscript");
    if (packed) unpack(packed);
    for (const code of field.querySelectorAll(":scope > div > .spellings code")) {
      code.tabIndex = 0;
      code.title = "Copy";
      code.setAttribute("role", "button");
    }
    if (prepared.size <= maxWithBreaks) field.querySelectorAll(":scope > div > .spellings code, :scope > div > details > summary > b").forEach(allowBreaks);
  }

  // A field's id is its parent's, a dot, and its own key.
  function find(id) {
    const dot = id.lastIndexOf(".");
    const parent = dot > 0 && !document.getElementById(id) && find(id.slice(0, dot));
    if (parent) prepare(parent);
    return document.getElementById(id);
  }

  // keysIn reads a path as an id, a manifest, Go or Terraform would write it.
  function keysIn(hash) {
    const decoded = (text) => new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("");
    const parts = decoded(hash).matchAll(/\["([^"]*)"\]|\[[^\]]*\]|\{\}|([^.[{]+)/g);
    return [...parts].map((part) => part[1] ?? part[2]).filter((key) => key !== undefined);
  }

  function childNamed(parent, key) {
    const children = [...(parent?.lastElementChild ?? tree).querySelectorAll(":scope > .field, :scope > .standard > div > .field")];
    const names = (child) => [child.id.split(".").at(-1), child.querySelector("b").textContent];
    const named = (spell) => children.find((child) => names(child).some((name) => spell(name) === spell(key)));
    return named(String) ?? named(folded);
  }

  // nearest returns the last field on a path that this page has, and the keys left over.
  function nearest(hash) {
    const exact = find(hash);
    if (exact) return { field: exact, missing: [] };
    const keys = keysIn(hash);
    let field = null;
    for (const [i, key] of keys.entries()) {
      const child = childNamed(field, key);
      // After a list or a map may come an index, or a key of the reader's own.
      const isEntry = field && (/^\d+$/.test(key) || field.querySelector("i").textContent.includes("map["));
      if (child) prepare((field = child));
      else if (!isEntry) return { field, missing: keys.slice(i) };
    }
    return { field, missing: [] };
  }

  function explain(field, missing) {
    const code = (textContent) => Object.assign(document.createElement("code"), { textContent });
    const note = Object.assign(document.createElement("p"), { className: "notice missing", role: "status" });
    const version = document.querySelector(".versions [aria-current]").textContent;
    note.append(`${version} has no field `, code([field?.id ?? [], missing].flat().join(".")), ".");
    if (field) note.append(" This is its nearest parent.");
    allowBreaks(note);
    (field?.lastElementChild ?? tree).prepend(note);
  }

  // mark points the page at the field in its address, and returns what to show for it.
  function mark() {
    tree.querySelector(".missing")?.remove();
    const hash = location.hash.slice(1);
    // Ids with an underscore are those of the page's sections.
    const { field, missing } = hash && !hash.startsWith("_") ? nearest(hash) : { field: null, missing: [] };
    for (const link of document.querySelectorAll(".versions a:not(.all)")) link.hash = missing.length ? hash : (field?.id ?? "");
    if (missing.length) explain(field, missing);
    // :target misses a field that was spelled otherwise, or had no id yet when the browser looked.
    else if (field && !field.matches(":target")) location.replace(`#${field.id}`);
    return field ?? (missing.length ? tree : null);
  }

  function reveal() {
    const shown = mark();
    if (!shown) return;
    for (let holder = shown.closest("details"); holder; holder = holder.parentElement.closest("details")) open(holder);
    shown.scrollIntoView({ block: "start" });
    const focus = () => shown.firstElementChild.focus({ preventScroll: true, focusVisible: false });
    focus();
    // The browser clears the focus when it gets round to the address itself, by the next frame.
    requestAnimationFrame(() => setTimeout(() => document.activeElement === document.body && focus()));
  }

  // The toggle event comes too late for a caller that goes on to scroll.
  function open(details) {
    prepare(details);
    details.open = true;
  }

  function setAll(isOpen) {
    if (isOpen) tree.querySelectorAll("noscript").forEach(unpack);
    for (const field of tree.querySelectorAll("details")) field.open = isOpen;
  }

  liftIds(tree);
  tree.querySelectorAll(".field[open]").forEach(prepare);
  tree.addEventListener("toggle", (event) => event.target.open && prepare(event.target), true);
  document.querySelector(".tree-tools").hidden = false;
  document.getElementById("_expand").onclick = () => setAll(true);
  document.getElementById("_collapse").onclick = () => setAll(false);
  // A link to where the page already is changes no hash.
  addEventListener("click", (event) => event.target.closest("a")?.href === location.href && reveal());
  return { find, open, mark, reveal };
})();
