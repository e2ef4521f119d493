// Finds kinds, fields and releases by the words in their names and texts.
"use strict";

// newWordSearch returns a function that takes a reading with words from paste.js. It
// gives the best hits, each a page and the place of a field (-1 for none), and their total.
function newWordSearch(index, shown) {
  const { stride, spellings, lowerTexts } = index;
  const foldedKeys = spellings.map((names) => names.join(" "));
  for (const page of index.pages) page.foldedName = [page.kind, page.apiVersion, ...page.aliases].map(folded).join(" ");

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

  // A label may be pasted with the word "release", and with or without its v.
  function releaseScore({ labels }, value) {
    const bare = (label) => label.toLowerCase().replace(/^(?:releases?(?: |$))?(?:v(?=\d))?/, "");
    const wanted = bare(value);
    // The oldest release has no page, and is found on that of the next.
    if (labels.some((label) => bare(label) === wanted)) return bare(labels[0]) === wanted ? 400 : 390;
    if (!bare(labels[0]).startsWith(wanted)) return 0;
    // v1.2 can only be the start of a label, but v1 is an API version too.
    return wanted.includes(".") ? 300 : 120;
  }

  return ({ words, value, namesOnly }) => {
    const all = (1 << words.length) - 1;
    const names = words.map(folded);
    const inKey = new Int32Array(foldedKeys.map((key) => wordsIn(key, names)));
    const isKey = new Int32Array(spellings.map((forms, i) => inKey[i] && names.reduce((mask, name, bit) => mask | (forms.includes(name) << bit), 0)));
    const inText = namesOnly ? new Int32Array(lowerTexts.length) : wordsInTexts(words);
    const keyScore = new Float32Array(spellings.map((forms, i) => (inKey[i] ? Math.max(...forms.map((form) => closeness(form, names))) : 0)));
    const best = [];
    let total = 0;
    function offer(score, page, at) {
      total++;
      if (best.length === shown && score <= best[shown - 1].score) return;
      const place = best.findIndex((hit) => hit.score < score);
      best.splice(place < 0 ? best.length : place, 0, { score, page, at });
      best.length = Math.min(best.length, shown);
    }
    // An allowed value or a rule's message is as good as a key of that name. Most keys
    // start in lower case, so a capital speaks for the value.
    const lowerValue = value.toLowerCase(), asWritten = /^\p{Lu}/u.test(value) ? 236 : 228;
    const valueScore = (constraints, isNamed) => {
      if (!lowerTexts[constraints].includes(lowerValue) || !hasLine(lowerTexts[constraints], lowerValue)) return 0;
      return isNamed ? 30 : hasLine(index.texts[constraints], value) ? asWritten : 200;
    };
    const inPath = [0];
    const wholeInPath = [0];
    const penalty = [0];
    for (const page of index.pages) {
      const inName = wordsIn(page.foldedName, names) | (words[0].includes("_") && page.dataSource.includes(words[0]) ? 1 : 0);
      const { standing } = page;
      const kindScore = inName ? closeness(page.foldedKind, names) : 0;
      if ((inName | inText[page.text] | inText[page.constraints]) === all) {
        offer((inName === all ? 150 : 15 + valueScore(page.constraints)) + kindScore + standing, page, -1);
      }
      const typed = words.length === 1 ? index.placeOfType(page, names[0]) : undefined;
      const fields = page.fields;
      for (let at = 0; at < fields.length; at += stride) {
        const depth = fields[at], key = fields[at + 1], constraints = fields[at + 3];
        const text = inText[fields[at + 2]] | inText[constraints];
        const path = (inPath[depth + 1] = inPath[depth] | inKey[key]);
        wholeInPath[depth + 1] = wholeInPath[depth] | isKey[key];
        penalty[depth + 1] = penalty[depth] + index.keyPenalty[key] + 1;
        if ((inKey[key] | text) && (path | inName | text) === all) {
          const named = inKey[key] && (path | inName) === all;
          const base = (named ? 100 : 0) + (path === all ? 20 : 0) + (wholeInPath[depth + 1] === all && words.length > 1 ? 20 : 0) + (named && path !== all ? kindScore / 5 : 0);
          const score = base + keyScore[key] + valueScore(constraints, named);
          offer(Math.max(score, at === typed ? 200 : 0) + standing - penalty[depth + 1], page, at);
        } else if (at === typed) {
          offer(200 + standing, page, at);
        }
      }
    }
    for (const release of index.releases) {
      const score = releaseScore(release, value);
      if (score) offer(score, release, -1);
    }
    for (const hit of best) {
      const [text, constraints] = index.textsOf(hit.page, hit.at);
      hit.text = valueScore(constraints) || inText[constraints] & ~inText[text] ? constraints : text;
    }
    return { best, total, words };
  };
}
