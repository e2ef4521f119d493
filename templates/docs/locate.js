// Follows the paths of a paste through the fields of each kind that it may be of.
"use strict";

// newPathSearch returns a function that takes a reading with paths from paste.js. It gives
// hits as rank.js does, and their distance from what was pasted:
//   0  they match exactly
//   1  they are at another version, or a key is misspelt or misplaced
//   2  they are only a parent of what was pasted
function newPathSearch(index, shown) {
  const { stride, types, lowerTexts } = index;
  const spellings = index.spellings.map((names) => names.map((name) => name.split(".")));
  const takesAnyKey = new Set(index.takesAnyKey);
  // The index has a schema's word for each type. Server-side apply has others.
  const applyTypes = { list: ["array"], map: ["object"], numeric: ["integer", "number"] };

  function pagesOf({ group, version, kind, hints = [], goTypes = [], owner }) {
    const isCalled = (page, name) => page.kind === name || page.dataSource === name || page.aliases.includes(name) || page.kind.toLowerCase() === name;
    const named = kind ?? hints.findLast((hint) => index.pages.some((page) => page.kind === hint));
    let ofKind = index.pages.filter((page) => (!named || isCalled(page, named)) && (group === undefined || page.group === group));
    const withType = (name) => ofKind.filter((page) => index.placeOfType(page, folded(name)) !== undefined);
    // A literal may also name a list, a constant, or a type from elsewhere.
    for (const name of goTypes) if (withType(name).length) ofKind = withType(name);
    if (owner) ofKind = withType(owner);
    const ofVersion = ofKind.filter((page) => !version || page.version === version);
    return { pages: ofVersion.length || !named ? ofVersion : ofKind, isNamed: Boolean(named || version), isOtherVersion: !ofVersion.length };
  }

  // fieldsBelow returns the places of a field's children, or of all its descendants.
  function fieldsBelow({ fields }, parent, isDeep) {
    const places = [], depth = parent < 0 ? 0 : fields[parent] + 1;
    for (let at = parent < 0 ? 0 : parent + stride; fields[at] >= depth; at += stride) if (isDeep || fields[at] === depth) places.push(at);
    return places;
  }

  // lengthOf says how many of the names from start on spell a key: several if it has dots, or none.
  function lengthOf(key, names, start) {
    return spellings[key].find((parts) => parts.every((part, i) => part === names[start + i]))?.length ?? 0;
  }

  // walk follows a path from a field, as far as it leads. own counts the keys that the
  // schema names. known also counts those that a map or a free-form value takes.
  function walk(page, at, path, known = 0, own = 0) {
    let best = { at, known, own };
    if (known === path.names.length) return best;
    const consider = (end) => {
      if (end.known > best.known) best = end;
    };
    const isAsWritten = (child) => index.keys[page.fields[child + 1]] === path.keys[known];
    const children = fieldsBelow(page, at).filter((child) => lengthOf(page.fields[child + 1], path.names, known));
    for (const child of children.sort((a, b) => isAsWritten(b) - isAsWritten(a))) {
      const length = lengthOf(page.fields[child + 1], path.names, known);
      consider(walk(page, child, path, known + length, own + length));
    }
    const mayBeAnyKey = own > 0 && takesAnyKey.has(page.fields[at + 1]) && !(path.isUnknown && known === path.names.length - 1);
    if (mayBeAnyKey && best.known < path.names.length) consider(walk(page, at, path, known + 1, own));
    return best;
  }

  // guesses returns what a key that a field lacks may stand for: its children that are
  // spelled alike, and each field of that name further down.
  function guesses(page, { at, known }, path, isRooted) {
    const isPlaced = known > 0 || isRooted, name = path.names[known];
    const likenessOf = (child) => Math.max(...index.spellings[page.fields[child + 1]].map((other) => likeness(name, other, isPlaced)));
    const alike = fieldsBelow(page, at).map((child) => ({ at: child, likeness: likenessOf(child) })).filter((guess) => guess.likeness);
    const misplaced = isPlaced ? fieldsBelow(page, at, true).filter((inner) => lengthOf(page.fields[inner + 1], path.names, known)) : [];
    // A misspelling or the start of a child's name is likelier than any of those, and a near one than a deep one.
    const levelsDown = (inner) => page.fields[inner] - (at < 0 ? 0 : page.fields[at] + 1);
    return [...alike, ...misplaced.map((inner) => ({ at: inner, likeness: 0.55 / levelsDown(inner) }))];
  }

  // A page shows a rule at the field that the rule requires, which may be below the error's path.
  function ruleOf(page, parent, complaint) {
    const hasMessage = (at) => lowerTexts[index.textsOf(page, at)[1]].split("\n").some((line) => line.includes(" ") && complaint.includes(line));
    return [parent, ...fieldsBelow(page, parent, true)].find(hasMessage);
  }

  // hitsOf returns the fields that one path may mean, likeliest first. A hit isConfirmed if
  // it has the rule or the type that a server's complaint names.
  function hitsOf(page, start, path, isRooted) {
    const end = { ...walk(page, start, path), distance: 0 };
    if (end.known < path.names.length) {
      const near = guesses(page, end, path, isRooted).sort((a, b) => b.likeness - a.likeness);
      return near.length ? near.map((guess) => ({ ...end, ...guess, distance: 1 })) : [{ ...end, distance: 2 }];
    }
    // The server's schema lacks this field, so it is likely of another kind, or of an older release.
    if (path.isUnknown) return [{ ...end, known: end.known - 1, distance: 1, likeness: 0.1 }];
    const ruled = path.complaint ? ruleOf(page, end.at, path.complaint) : undefined;
    if (ruled !== undefined) return [{ ...end, at: ruled, isConfirmed: true, showsConstraints: true }];
    if (!path.names.length) return path.complaint === undefined ? [end] : [];
    const [, key, , constraints] = page.fields.slice(end.at, end.at + stride);
    const isConfirmed = end.own === end.known && (applyTypes[path.type] ?? [path.type]).includes(types[key]);
    return [{ ...end, isConfirmed, showsConstraints: path.value && hasLine(index.texts[constraints], path.value) }];
  }

  // startsIn returns each field that has one of some keys among its children.
  function startsIn({ fields }, isFirstKey) {
    const starts = new Set(), parents = [-1];
    for (let at = 0; at < fields.length; at += stride) {
      parents[fields[at] + 1] = at;
      if (isFirstKey[fields[at + 1]]) starts.add(parents[fields[at]]);
    }
    return starts;
  }

  function firstKeysOf(paths) {
    const exact = spellings.map((_, key) => paths.some((path) => lengthOf(key, path.names, 0)));
    return exact.includes(true) ? exact : index.spellings.map(([name]) => paths.some((path) => likeness(path.names[0], name, false)));
  }

  // match tries all the paths from one start. Its fit is how much of them the schema
  // explains, and its score settles which of the best fits comes first.
  function match(page, start, { paths, isRooted, owner, hints = [] }, isNamed) {
    const tried = paths.map((path) => hitsOf(page, start, path, isRooted)).filter((hits) => hits.length);
    const sum = (worth) => tried.reduce((total, [hit]) => total + Number(worth(hit) || 0), 0);
    // Every kind has a spec, so that alone is no answer.
    const isVague = ({ at, known, distance }) => distance === 2 && !owner && (!known || (!isNamed && known === 1 && ["spec", "status"].includes(index.keys[page.fields[at + 1]])));
    const telling = tried.filter(([hit]) => !isVague(hit));
    if (!telling.length) return [];
    // Each error has a hit. Lines of a file have one, so that the other places that they fit stay in view.
    const hits = isRooted ? telling.flat() : telling[0];
    const isHinted = (name) => hints.some((hint) => hint.toLowerCase() === name);
    const hinted = [page.kind.toLowerCase(), page.version, ...page.aliases, ...page.group.split(".")].filter(isHinted);
    const depth = index.keysTo(page, hits[0].at).reduce((total, key) => total + 1 + index.keyPenalty[key], 0);
    // The reader's own values and map keys weigh less than the page's standing.
    const evidence = 100 * sum((hit) => hit.isConfirmed) + 100 * sum((hit) => hit.likeness) + 40 * Math.min(2, hinted.length);
    const resemblance = Math.min(16, 8 * sum((hit) => hit.showsConstraints)) - Math.min(4, sum((hit) => hit.known - hit.own));
    return {
      page,
      hits,
      fit: sum((hit) => 3 * hit.known + 2 - hit.distance),
      score: evidence + page.standing + resemblance - depth,
      // Each error stands by itself, but lines of a file only match if all of them do.
      distance: isRooted ? hits[0].distance : Math.max(...tried.map(([hit]) => hit.distance)),
    };
  }

  // bestOf keeps the matches that fit best, and each of their fields once.
  function bestOf(matches) {
    const fit = matches.reduce((most, each) => Math.max(most, each.fit), 0);
    const best = matches.filter((each) => each.fit === fit).sort((a, b) => b.score - a.score);
    const hits = new Map();
    for (const { page, hits: own } of best) {
      for (const { at, showsConstraints } of own) hits.set(`${page.path} ${at}`, { page, at, showsConstraints });
    }
    return { hits: [...hits.values()], distance: best[0].distance };
  }

  return (reading) => {
    const { pages, isNamed, isOtherVersion } = pagesOf(reading);
    const { isRooted, owner, isNear } = reading;
    // With no path, the owner itself is what was pasted.
    const paths = (owner && !reading.paths.length ? [{ keys: [] }] : reading.paths).map((path) => ({ ...path, names: path.keys.map(folded) }));
    const isFirstKey = isRooted || owner ? null : firstKeysOf(paths);
    const startsOf = (page) => (isFirstKey ? [...startsIn(page, isFirstKey)] : [owner ? index.placeOfType(page, folded(owner)) : -1]);
    const matches = pages.flatMap((page) => startsOf(page).flatMap((start) => match(page, start, { ...reading, paths }, isNamed)));
    // A kind that is named is the answer if none of its fields is.
    const kinds = isNamed ? pages.sort((a, b) => b.standing - a.standing).map((page) => ({ page, at: -1 })) : [];
    const { hits, distance } = matches.length ? bestOf(matches) : { hits: kinds, distance: paths.length ? 2 : 0 };
    return {
      best: hits.slice(0, shown).map(({ page, at, showsConstraints }) => ({ page, at, text: index.textsOf(page, at)[showsConstraints ? 1 : 0] })),
      total: hits.length,
      words: paths.flatMap(({ keys }) => keys).map((key) => key.toLowerCase()),
      distance: Math.max(distance, isOtherVersion || isNear ? 1 : 0),
      lacks: !pages.length && [reading.kind, reading.group].filter(Boolean).join(" in "),
    };
  };
}
