// Finds and ranks kinds and fields in the index that search.go writes.
"use strict";

// newSearch returns a function that takes one reading from query.js, and gives
// its best hits and their total. A hit has a page, the keys that lead to a field
// (none for the kind itself), and the text to show with it.
function newSearch(index, shown) {
  // A field takes four numbers: its depth, key, description and constraints.
  const stride = 4;
  // A key has its other spellings with it, where they differ by more than case and underscores.
  const spellings = index.keys.map((key, i) => [key, ...(index.spellings[i] ?? [])].map(folded));
  const foldedKeys = spellings.map((names) => names.join(" "));
  const lowerTexts = index.texts.map((text) => text.toLowerCase());
  // A managed resource repeats most fields under these keys.
  const keyPenalty = new Int8Array(index.keys.map((key) => (key === "status" ? 9 : key === "initProvider" ? 8 : 0)));
  for (const page of index.pages) {
    page.foldedKind = folded(page.kind);
    page.foldedName = [page.kind, page.apiVersion, page.aliases].map(folded).join(" ");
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
    const masks = new Int32Array(lowerTexts.length);
    const found = new Map();
    words.forEach((word, i) => {
      const candidates = () => textsWith.get(word.slice(0, -1)) ?? [...lowerTexts.keys()];
      const texts = textsWith.get(word) ?? candidates().filter((text) => lowerTexts[text].includes(word));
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

  // Constraints have a line for each allowed value and each message.
  function hasLine(text, line) {
    return lowerTexts[text].includes(line) && `\n${lowerTexts[text]}\n`.includes(`\n${line}\n`);
  }

  function keysTo(fields, at) {
    const keys = [];
    for (let depth = fields[at]; at >= 0 && depth >= 0; at -= stride) if (fields[at] === depth) keys[depth--] = fields[at + 1];
    return keys;
  }

  // fieldOfType returns the place of the first field on a page that has a Go type, or -1.
  function fieldOfType(page, name) {
    const start = page.types.indexOf(` ${name}:`);
    return start < 0 ? -1 : stride * parseInt(page.types.substr(start + name.length + 2, 10));
  }

  return ({ words, kind, apiVersion, value, namesOnly }) => {
    const all = (1 << words.length) - 1;
    const names = words.map(folded);
    const inKey = new Int32Array(foldedKeys.map((key) => wordsIn(key, names)));
    const isKey = new Int32Array(spellings.map((forms, i) => inKey[i] && names.reduce((mask, name, bit) => mask | (forms.includes(name) << bit), 0)));
    const inText = namesOnly ? new Int32Array(lowerTexts.length) : wordsInTexts(words);
    const keyScore = new Float32Array(spellings.map((forms, i) => (inKey[i] ? Math.max(...forms.map((form) => closeness(form, names))) : 0)));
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
    // A value that was pasted alone outranks a name that only resembles it.
    const valueScore = (constraints, isNamed) => (value && constraints && hasLine(constraints, value) ? (isNamed ? 30 : 200) : 0);
    const inPath = [0];
    const wholeInPath = [0];
    const penalty = [0];
    for (const page of index.pages) {
      if ((kind && page.kind !== kind) || (apiVersion && page.apiVersion !== apiVersion)) continue;
      const inName = wordsIn(page.foldedName, names) | (words[0].includes("_") && page.dataSource.includes(words[0]) ? 1 : 0);
      const standing = (page.url === here ? 13 : 0) - (page.superseded ? 12 : 0);
      const kindScore = inName ? closeness(page.foldedKind, names) : 0;
      if ((inName | inText[page.text] | inText[page.constraints]) === all) {
        offer((inName === all ? 150 : 15 + valueScore(page.constraints)) + kindScore + standing + (kind ? 100 : 0), page, -1);
      }
      // A type may come with its package's name before it.
      const typed = words.length <= 2 ? fieldOfType(page, names.at(-1)) : -1;
      const fields = page.fields;
      for (let at = 0; at < fields.length; at += stride) {
        const depth = fields[at], key = fields[at + 1], constraints = fields[at + 3];
        const text = inText[fields[at + 2]] | inText[constraints];
        const path = (inPath[depth + 1] = inPath[depth] | inKey[key]);
        wholeInPath[depth + 1] = wholeInPath[depth] | isKey[key];
        penalty[depth + 1] = penalty[depth] + keyPenalty[key] + 1;
        if ((inKey[key] | text) && (path | inName | text) === all) {
          const named = inKey[key] && (path | inName) === all;
          const base = (named ? 100 : 0) + (path === all ? 20 : 0) + (wholeInPath[depth + 1] === all && words.length > 1 ? 20 : 0) + (named && path !== all ? kindScore / 5 : 0);
          const score = base + keyScore[key] + valueScore(constraints, named);
          offer(Math.max(score, at === typed ? 200 : 0) + standing - penalty[depth + 1], page, at);
        } else if (at === typed && (words.length === 1 || /v\d/.test(words[0]))) {
          offer(200 + standing, page, at);
        }
      }
    }
    for (const hit of best) {
      const { page, at } = hit;
      const [text, constraints] = at < 0 ? [page.text, page.constraints] : page.fields.slice(at + 2, at + stride);
      const matchesConstraints = valueScore(constraints) || inText[constraints] & ~inText[text];
      Object.assign(hit, { keys: keysTo(page.fields, at), text: index.texts[matchesConstraints ? constraints : text] });
    }
    return { best, total };
  };
}
