// Turns what a reader types or pastes into searches: a few words, a path in any
// of the three spellings, lines of a manifest or of HCL, or an error from kubectl.
"use strict";

// readingsOf returns the searches to try until one finds something. Each has words
// that must all match, and may have:
//   kind, apiVersion  the only pages to look at
//   value             an allowed value or a rule's message, which ranks its field higher
//   namesOnly         true if the words are keys, and no description may stand in for one
//   isNear            true if part of the query was given up
const readingsOf = (() => {
  const maxWords = 24;
  const maxShortenings = 6;
  const serverError = /(?:(\S+): |^)(Invalid value|Required value|Unsupported value|Duplicate value|Forbidden|Not found|Too long|Too many)\b(.*)/;
  const refusedKind = /(\w+)(?:\.[\w.-]+)? "[^"]*" is invalid|(\w+) in version "/;
  const assignment = /(?:^|[\s{,])"?([\w./-]+)"?(?::(?=\s|$|["[{])|\s+=(?!=))/g;

  function wordsOf(text) {
    const lower = text.toLowerCase();
    const words = lower.replace(/\[(?:\d*|[*a-z]|"key")\]|\.\d+(?=\.[a-z])/g, " ").match(/[\p{L}\p{N}][\p{L}\p{N}_-]*/gu);
    return (words ?? lower.match(/\S+/g) ?? []).slice(-maxWords);
  }

  // A path may end in a misspelling or in a key of the reader's own, so its parents are tried too.
  function alongPath(path, scope) {
    const words = wordsOf(path), rest = { ...scope, namesOnly: true };
    const readings = [{ ...rest, words }, { ...rest, words: wordsOf(path.replace(/\[.*?\]/g, "")) }];
    for (let end = words.length - 1; end > 0 && readings.length < maxShortenings; end--) {
      // Every kind has a spec, so that alone is no answer.
      if (end > 1 || !["spec", "status"].includes(words[0])) readings.push({ ...rest, words: words.slice(0, end), isNear: true });
    }
    return readings;
  }

  function ofError(text) {
    const kind = text.match(refusedKind)?.slice(1).find(Boolean);
    const unknown = text.match(/unknown field "(.*?)"/);
    if (unknown) return alongPath(unknown[1], { kind });
    const error = text.match(serverError);
    if (!error) return [];
    const path = (error[1] ?? "").replace("<nil>", "");
    // The refused value comes before the message, and a further error may follow it.
    const message = error[3].replace(/^: (?:(?:".*?"|\S*\{.*\}|\[.*?\]|[\w.-]+): )?/, "").split(/(?:,| \*) \S+: [A-Z]/)[0].replace(/\]$/, "").trim().toLowerCase();
    const byPath = alongPath(path, { kind });
    if (!message || error[2] !== "Invalid value") return byPath;
    // A rule's message may be shown at the field that the rule requires, and not at the path.
    const byMessage = [wordsOf(path).slice(1 - maxWords), []].map((keys) => ({ kind, value: message, words: [message, ...keys] }));
    return [...byMessage, ...byPath];
  }

  function ofManifest(text) {
    const valueOf = (key) => text.match(new RegExp(`(?:^|[\\s{,])"?${key}"?\\s*[:=]\\s*["']?([\\w./-]+)`))?.[1];
    const [kind, apiVersion] = [valueOf("kind"), valueOf("apiVersion")];
    const readings = kind ? [{ kind, apiVersion, words: wordsOf(kind) }, { kind, words: wordsOf(kind) }] : [];
    const entries = [...text.matchAll(assignment)];
    if (!entries.length || /[^\s{-]/.test(text.slice(0, entries[0].index))) return readings;
    if (apiVersion && entries.length === 1) readings.push({ apiVersion, words: wordsOf(apiVersion) });
    const last = entries.at(-1);
    const value = text.slice(last.index + last[0].length).replace(/^[\s"'-]+|(?:\s#.*|[\s"',}]+)$/g, "").toLowerCase();
    const keys = entries.map((entry) => entry[1]);
    return [...readings, ...alongPath(keys.join("."), { value }), { words: wordsOf(keys[0]), isNear: true }];
  }

  return (query) => {
    const text = query.replace(/\s+/g, " ").trim();
    const dataSource = text.match(/[\w-]+_manifest\b/);
    const value = text.replace(/^["'`]|["'`],?$/g, "").toLowerCase();
    // In Go, a variable comes before the path.
    const wholePath = text.match(/^(?:\S*?\W)??((?:spec|status)\.\S+)$/i)?.[1];
    const asWritten = [...(wholePath ? alongPath(wholePath) : []), { value, words: wordsOf(text) }, ...(text.includes(" ") ? [] : alongPath(text))];
    const readings = [...(dataSource ? [{ words: wordsOf(dataSource[0]) }] : []), ...ofError(text), ...ofManifest(text), ...asWritten];
    const distinct = new Map(readings.map((reading) => [JSON.stringify(reading), reading]));
    return [...distinct.values()].filter((reading) => reading.words.length);
  };
})();
