// Search across kinds, field paths and descriptions. The index is a script, not
// a fetch, so that it also loads from file://.
(() => {
  "use strict";
  const root = new URL("..", document.currentScript.src);
  const box = document.querySelector(".search");
  const input = box.querySelector("input");
  const panel = box.querySelector(".found");
  const list = document.getElementById("_results");
  const status = document.getElementById("_status");
  const shown = 40;
  const maxWords = 24;
  let index = null;
  let loader = null;
  let selected = 0;
  let opensWhenReady = false;

  function load() {
    if (loader) return;
    loader = Object.assign(document.createElement("script"), { src: new URL("assets/search-index.js", root) });
    loader.onload = () => {
      index = window.crdloomSearchIndex;
      index.lowerKeys = index.keys.map((key) => key.toLowerCase());
      index.lowerTexts = index.texts.map((text) => text.toLowerCase());
      // A managed resource repeats most fields under these keys.
      index.keyPenalty = new Int8Array(index.keys.map((key) => (key === "status" ? 9 : key === "initProvider" ? 8 : 0)));
      for (const page of index.pages) {
        page.lowerKind = page.kind.toLowerCase();
        page.lowerName = [page.kind, page.apiVersion, page.aliases].join(" ").toLowerCase();
        page.url = new URL(page.path, root).href;
      }
      if (document.activeElement === input) update();
      if (opensWhenReady) list.children[0]?.click();
    };
    loader.onerror = () => {
      loader = null;
      status.textContent = "The search index did not load.";
    };
    document.head.append(loader);
  }

  // Sets of words are bit masks. Keys and descriptions repeat a great deal, so
  // each distinct one is matched once.
  function wordsIn(text, words) {
    let mask = 0;
    for (let i = 0; i < words.length; i++) if (text.includes(words[i])) mask |= 1 << i;
    return mask;
  }

  // A keystroke changes one word, mostly by a letter, so only the descriptions
  // that had the start of it are read again.
  let textsWith = new Map();
  function wordsInTexts(words) {
    const masks = new Int32Array(index.lowerTexts.length);
    const found = new Map();
    words.forEach((word, i) => {
      const candidates = () => textsWith.get(word.slice(0, -1)) ?? [...index.lowerTexts.keys()];
      const texts = textsWith.get(word) ?? candidates().filter((text) => index.lowerTexts[text].includes(word));
      for (const text of texts) masks[text] |= 1 << i;
      found.set(word, texts);
    });
    textsWith = found;
    return masks;
  }

  function closeness(name, words) {
    let best = name === words.join("") ? 110 : 0;
    words.forEach((word, i) => {
      const score = name === word ? 90 : name.startsWith(word) ? 50 : name.includes(word) ? 30 : 0;
      if (score) best = Math.max(best, score + (i === words.length - 1 ? 10 : 0) - Math.min(10, (name.length - word.length) / 3));
    });
    return best;
  }

  function search(words) {
    const all = (1 << words.length) - 1;
    const inKey = new Int32Array(index.lowerKeys.map((key) => wordsIn(key, words)));
    const inText = wordsInTexts(words);
    const keyScore = new Float32Array(index.lowerKeys.map((key, i) => (inKey[i] ? closeness(key, words) : 0)));
    const keyPenalty = index.keyPenalty;
    const here = location.href.split("#")[0];
    const best = [];
    let total = 0;
    function offer(score, page, at) {
      total++;
      if (best.length === shown && score <= best[shown - 1].score) return;
      const place = best.findIndex((hit) => hit.score < score);
      best.splice(place < 0 ? best.length : place, 0, { score, page, at });
      best.length = Math.min(best.length, shown);
    }
    const inPath = [0];
    const penalty = [0];
    for (const page of index.pages) {
      const inName = wordsIn(page.lowerName, words);
      const standing = (page.url === here ? 13 : 0) - (page.superseded ? 12 : 0);
      const kindScore = inName ? closeness(page.lowerKind, words) : 0;
      if ((inName | inText[page.text]) === all) offer((inName === all ? 150 : 15) + kindScore + standing, page, -1);
      const fields = page.fields;
      for (let at = 0; at < fields.length; at += 3) {
        const depth = fields[at], key = fields[at + 1], text = fields[at + 2];
        const path = (inPath[depth + 1] = inPath[depth] | inKey[key]);
        penalty[depth + 1] = penalty[depth] + keyPenalty[key] + 1;
        if (!(inKey[key] | inText[text]) || (path | inName | inText[text]) !== all) continue;
        const named = inKey[key] && (path | inName) === all;
        const base = (named ? 100 : 0) + (path === all ? 20 : 0) + (named && path !== all ? kindScore / 5 : 0);
        offer(base + keyScore[key] + standing - penalty[depth + 1], page, at);
      }
    }
    return { best, total };
  }

  function keysTo(fields, at) {
    const keys = [];
    for (let depth = fields[at]; depth >= 0; at -= 3) if (fields[at] === depth) keys[depth--] = fields[at + 1];
    return keys;
  }

  function marked(tag, text, words) {
    const element = document.createElement(tag);
    const pattern = new RegExp(`(${words.map((word) => word.replace(/[^\w]/g, "\\$&")).join("|")})`, "i");
    text.split(pattern).forEach((part, i) => element.append(i % 2 ? Object.assign(document.createElement("mark"), { textContent: part }) : part));
    return element;
  }

  function excerpt(text, words) {
    const first = Math.min(...words.map((word) => index.lowerTexts[text].indexOf(word)).filter((at) => at >= 0));
    const start = first > 60 && first < Infinity ? first - 30 : 0;
    return (start ? "…" : "") + index.texts[text].slice(start, start + 160);
  }

  function result({ page, at }, words) {
    const link = document.createElement("a");
    link.setAttribute("role", "option");
    link.tabIndex = -1;
    if (at < 0) {
      link.href = page.url;
      link.append(marked("b", page.kind, words), marked("small", page.apiVersion, words), marked("small", excerpt(page.text, words), words));
      return link;
    }
    const keys = keysTo(page.fields, at);
    link.href = `${page.url}#${keys.map((key) => index.anchors[key] ?? index.keys[key]).join(".")}`;
    link.append(
      marked("code", keys.map((key) => index.keys[key]).join("."), words),
      marked("small", `${page.kind} · ${page.apiVersion}`, words),
      marked("small", excerpt(page.fields[at + 2], words), words),
    );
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

  function update() {
    load();
    const words = input.value.toLowerCase().split(/(?:[\s./]|\[\d*\]|\{\})+/).filter(Boolean).slice(-maxWords);
    show(words.length > 0);
    if (!words.length) return;
    if (!index) {
      status.textContent = "Loading…";
      return;
    }
    const { best, total } = search(words);
    list.replaceChildren(...best.map((hit) => result(hit, words)));
    list.scrollTop = 0;
    select(0);
    const count = total > shown ? `Best ${shown} of ${total.toLocaleString("en")}` : `${total} found`;
    status.textContent = total ? `${count} · ↑ ↓ to choose · Enter to open` : "Nothing found.";
  }

  input.addEventListener("focus", update);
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
      input.blur();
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
    input.focus();
    input.select();
  });
  // On the index, a search is the likeliest next step.
  if (document.querySelector(".kinds")) addEventListener("load", load);
  box.hidden = false;
})();
