// What a kind's page gains with JavaScript: links that open the tree, tabs, and
// copying. The page reads without any of it.
(() => {
  "use strict";
  const tree = document.querySelector(".tree");

  // A very large tree keeps its branches in <noscript>, which a browser that
  // runs scripts only skims. Each is parsed when it is first needed.
  function unpack(packed) {
    const template = document.createElement("template");
    template.innerHTML = packed.textContent;
    packed.replaceWith(template.content);
  }

  function prepare(field) {
    const packed = field.querySelector(":scope > div > noscript");
    if (packed) unpack(packed);
    for (const code of field.querySelectorAll(":scope > div > .spellings code")) {
      code.tabIndex = 0;
      code.title = "Copy";
      code.setAttribute("role", "button");
    }
  }

  // A field's id is its parent's, a dot, and its own key.
  function fieldAt(id) {
    const keys = id.split(".");
    let field = null;
    for (let count = 1; count <= keys.length; count++) {
      field = document.getElementById(keys.slice(0, count).join("."));
      if (!field?.matches(".field")) return null;
      prepare(field);
    }
    return field;
  }

  function reveal() {
    const id = location.hash.slice(1);
    const field = fieldAt(id);
    for (const link of document.querySelectorAll(".versions a")) link.hash = field ? id : "";
    if (!field) return;
    for (let holder = field; holder; holder = holder.parentElement.closest("details")) holder.open = true;
    // :target misses a field that was still packed when the browser looked for it.
    if (!field.matches(":target")) location.replace(location.href);
    field.scrollIntoView({ block: "start" });
    field.firstElementChild.focus({ preventScroll: true, focusVisible: false });
  }

  async function copy(text, control) {
    let copied = true;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A page served over plain HTTP has no clipboard API.
      const area = Object.assign(document.createElement("textarea"), { value: text, style: "position:fixed;top:0;opacity:0" });
      document.body.append(area);
      area.select();
      copied = document.execCommand("copy");
      area.remove();
      control.focus({ preventScroll: true });
    }
    control.dataset.copied = copied ? "Copied" : "Could not copy";
    setTimeout(() => delete control.dataset.copied, 1500);
  }

  function button(label, onclick) {
    return Object.assign(document.createElement("button"), { type: "button", textContent: label, onclick });
  }

  function addTabs(samples) {
    const panels = [...samples.querySelectorAll("figure")];
    const tabs = panels.map((panel, i) => button(panel.firstElementChild.textContent, () => select(i)));
    let current = 0;
    function select(index) {
      current = (index + panels.length) % panels.length;
      tabs.forEach((tab, i) => {
        tab.setAttribute("role", "tab");
        tab.setAttribute("aria-selected", i === current);
        tab.tabIndex = i === current ? 0 : -1;
        panels[i].setAttribute("role", "tabpanel");
        panels[i].hidden = i !== current;
      });
    }
    const list = document.createElement("div");
    list.setAttribute("role", "tablist");
    list.append(...tabs);
    list.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return;
      select(current + step);
      tabs[current].focus();
    };
    const copier = button("Copy", () => copy(panels[current].querySelector("code").textContent, copier));
    copier.className = "button copy";
    samples.prepend(list, copier);
    select(0);
  }

  function setAll(open) {
    if (open) tree.querySelectorAll("noscript").forEach(unpack);
    for (const field of tree.querySelectorAll("details")) field.open = open;
  }

  document.querySelectorAll(".samples").forEach(addTabs);
  const side = document.querySelector(".side");
  side.scrollTop = side.querySelector("[aria-current]").offsetTop - innerHeight * 0.8;

  document.querySelector(".tree-tools").hidden = false;
  document.getElementById("_expand").onclick = () => setAll(true);
  document.getElementById("_collapse").onclick = () => setAll(false);
  tree.querySelectorAll(".field[open]").forEach(prepare);
  tree.addEventListener("toggle", (event) => event.target.open && prepare(event.target), true);
  for (const type of ["click", "keydown"]) {
    tree.addEventListener(type, (event) => {
      if (!event.target.matches(".spellings code") || (type === "keydown" && event.key !== "Enter" && event.key !== " ")) return;
      event.preventDefault();
      copy(event.target.textContent, event.target);
    });
  }
  addEventListener("hashchange", reveal);
  // A link to where the page already is changes no hash.
  addEventListener("click", (event) => event.target.closest("a")?.href === location.href && reveal());
  reveal();
})();
