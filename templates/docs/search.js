// The search box and its list of results. The index is a script, not a fetch, so
// that it also loads from file://.
(() => {
  "use strict";
  const root = new URL("..", document.currentScript.src);
  const box = document.querySelector(".search");
  const input = box.querySelector("input");
  const panel = box.querySelector(".found");
  const list = document.getElementById("_results");
  const status = document.getElementById("_status");
  const shown = 40;
  let index = null;
  let byWords = null;
  let byPaths = null;
  let focusedBefore = null;
  let loader = null;
  let selected = 0;
  let opensWhenReady = false;

  function load() {
    if (loader) return;
    loader = Object.assign(document.createElement("script"), { src: new URL("assets/search-index.js", root) });
    loader.onload = () => {
      index = prepareIndex(window.crdloomSearchIndex, root);
      [byWords, byPaths] = [newWordSearch(index, shown), newPathSearch(index, shown)];
      if (document.activeElement === input) update();
      if (opensWhenReady) list.children[0]?.click();
    };
    loader.onerror = () => {
      loader = null;
      status.textContent = "The search index did not load.";
    };
    document.head.append(loader);
  }

  function marked(tag, text, words) {
    const element = document.createElement(tag);
    const longestFirst = [...words, ...words.map(folded)].sort((a, b) => b.length - a.length);
    const pattern = new RegExp(`(${longestFirst.map((word) => word.replace(/[^\w]/g, "\\$&")).join("|") || "(?!)"})`, "i");
    text.split(pattern).forEach((part, i) => element.append(i % 2 ? Object.assign(document.createElement("mark"), { textContent: part }) : part));
    return element;
  }

  function excerpt(text, words) {
    const first = Math.min(...words.map((word) => text.toLowerCase().indexOf(word)).filter((at) => at >= 0));
    const start = first > 60 && first < Infinity ? first - 30 : 0;
    return (start ? "…" : "") + text.slice(start, start + 160).replaceAll("\n", " · ");
  }

  function result({ page, at, text }, words) {
    const link = document.createElement("a"), keys = index.keysTo(page, at);
    link.setAttribute("role", "option");
    link.tabIndex = -1;
    if (keys.length) {
      link.href = `${page.url}#${keys.map((key) => index.anchors[key] ?? index.keys[key]).join(".")}`;
      link.append(marked("code", keys.map((key) => index.keys[key]).join("."), words), marked("small", `${page.kind} · ${page.apiVersion}`, words));
    } else {
      link.href = page.url;
      link.append(marked("b", page.kind ?? page.labels[0], words), marked("small", page.apiVersion ?? "Release", words));
    }
    allowBreaks(link.firstElementChild);
    link.append(marked("small", excerpt(index.texts[text], words), words));
    return link;
  }

  function select(position) {
    const options = [...list.children];
    selected = (position + options.length) % options.length || 0;
    options.forEach((option, i) => {
      option.id = `_result-${i}`;
      option.setAttribute("aria-selected", i === selected);
    });
    input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
  }

  function show(visible) {
    panel.hidden = !visible;
    input.setAttribute("aria-expanded", visible);
  }

  // answer returns the hits of the first reading that matches exactly, or else of the nearest.
  function answer(readings) {
    let nearest;
    for (const reading of readings) {
      const found = reading.words ? byWords(reading) : byPaths(reading);
      if (found.total && !found.distance) return found;
      if (!nearest || (found.total && (!nearest.total || found.distance < nearest.distance))) nearest = found;
    }
    return nearest;
  }

  function update() {
    load();
    const readings = readingsOf(input.value);
    show(readings.length > 0);
    if (!readings.length) return;
    if (!index) {
      status.textContent = "Loading…";
      return;
    }
    const { best, total, words, distance, lacks } = answer(readings);
    list.replaceChildren(...best.map((hit) => result(hit, words)));
    list.scrollTop = 0;
    select(0);
    const count = total > shown ? `Best ${shown} of ${total.toLocaleString("en")}` : `${total} found`;
    status.textContent = total ? `${distance ? "No exact match · " : ""}${count} · ↑ ↓ to choose · Enter to open` : lacks ? `This reference has no ${lacks}.` : "Nothing found.";
  }

  // If nothing had the focus, Tab should go on from what the reader is looking at.
  function leave() {
    input.blur();
    if (focusedBefore) {
      focusedBefore.focus({ preventScroll: true });
      return;
    }
    const main = document.querySelector("main").getBoundingClientRect();
    const inView = document.elementFromPoint(main.x + main.width / 2, box.closest("header").offsetHeight + 60);
    if (!inView) return;
    const isFocusable = inView.tabIndex >= 0;
    if (!isFocusable) inView.tabIndex = -1;
    inView.focus({ preventScroll: true });
    inView.blur();
    if (!isFocusable) inView.removeAttribute("tabindex");
  }

  input.addEventListener("focus", (event) => {
    focusedBefore = event.relatedTarget;
    update();
  });
  input.addEventListener("input", () => {
    opensWhenReady = false;
    update();
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) {
      select(selected + step);
      list.children[selected]?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") {
      opensWhenReady = !index;
      if (!panel.hidden) list.children[selected]?.click();
    } else if (event.key === "Escape") {
      leave();
    } else {
      return;
    }
    event.preventDefault();
  });
  input.addEventListener("blur", () => show(false));
  // The input keeps the focus until a click on a result is complete.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => input.blur());
  box.addEventListener("pointerenter", load);
  addEventListener("keydown", (event) => {
    const chord = event.ctrlKey || event.metaKey;
    if (chord ? event.key !== "k" : event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus({ preventScroll: true });
    input.select();
  });
  // On the index, a search is the likeliest next step.
  if (document.querySelector(".kinds")) addEventListener("load", load);
  box.hidden = false;
})();
