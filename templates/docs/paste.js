// Reads what a reader types or pastes: words, a path in any of the three spellings,
// lines of a manifest, or an error from a server or a tool.
"use strict";

// readingsOf returns what a query may mean, likeliest first. A reading for rank.js has
// words, the query as a value, and namesOnly if no description may match.
// One for locate.js has:
//   group, version, kind  as far as the query names them; kind may be a plural or a data source
//   paths                 each with keys, and a value, or what a server said: complaint, type and isUnknown
//   isRooted              true if the paths start at the top of an object
//   goTypes, owner        Go types that the page must have, and one that the paths start at
//   isNear                true if part of the query was given up
//   hints                 the words before the first path, which may name its page
const readingsOf = (() => {
  const maxWords = 24;
  const maxPaths = 24;
  const maxKeys = 64;
  const maxLength = 100_000;

  // How Kubernetes, gen validate and Terraform name a kind. A data source's address has a label too.
  const dataSource = /(?<![\w-])(?:data\.)?(?<kind>(?:[a-z\d-]+_){3,}manifest)\b(?:\.[\w-]+(?:\[[^\]]*\])?(?:\.(?:yaml|json)\b)?)?/g;
  const kindNames = [
    /(?<![\w.-])(?<group>[\w.-]*)\/(?<version>[\w-]+), Kind=(?<kind>[\w-]+)/g,
    /(?<![\w-])(?<kind>[\w-]+)"? in version "(?:(?<group>[\w.-]+)\/)?(?<version>[\w-]+)"/g,
    /(?<![\w.-])(?<kind>[\w-]+)(?:\.(?<group>[\w.-]+))? "[^" ]*" (?:is invalid|is forbidden|not found|already exists)/g,
    /:\d+: (?<kind>[A-Z][\w-]*) \S+: /g,
    dataSource,
  ];
  // kubectl names no kind when it refuses a patch, but quotes the object.
  const quotedObject = /\{"apiVersion":"(?:(?<group>[\w.-]+)\/)?(?<version>[\w-]+)","kind":"(?<kind>[\w-]+)"/;

  // A server puts a path before its complaint, or in quotes after it.
  const brackets = String.raw`\[(?:"[^"]*"|[^\]"])*\]`;
  const steps = String.raw`(?:${brackets}|\{\}|\.[\p{L}\p{N}_$*/-]+)`;
  const reasons = "(?:Invalid|Required|Unsupported|Duplicate) value|(?:Forbidden|Not found|Too long|Too many):|must be of type|unknown field(?! \")";
  const complaint = new RegExp(
    String.raw`(?<![^\s["'])(?:(?<before>(?:<nil>|[\w$-]+)${steps}*): (?=${reasons})|(?<dotted>\.[\w$-]+${steps}*): )|(?:unknown|duplicate) field "(?<quoted>[^"]+)"|^(?=Invalid value: )`,
    "gu",
  );
  const pathInText = new RegExp(String.raw`(?<![\w$-])(?:spec|status|metadata)${steps}+`, "giu");
  const pathAlone = new RegExp(String.raw`^["'\x60\x24{.]*(\w[\w-]*${steps}*)["'\x60}.,:]*$`, "u");
  // The marks of a list, a comment or a diff may come first.
  const startsWithKey = /^(?:[\s#+/{[<>~-]|@@[^@]*@@)*(?!error\b|warning\b)["']?\w[\w./-]*["']?(?::(?:$|[\s"[{])|\s+=|\s\{)/i;
  const startsWithRemark = /^\s*(?:#|\/\/|--- |diff )/;
  const startsWithProse = /^[a-z]+(?: [a-z]+)+:/i;
  // Of a Go package's name, as in gatewayv1.HTTPRoute, only the version is known.
  const goName = /\b(?!metav1|corev1)[a-z\d]*?(?<version>v\d+(?:(?:alpha|beta)\d+)?)\.(?<name>[A-Z]\w*)/g;
  // kubectl names a CRD as plural.group, and an object as kind.group/name.
  const resourceName = /^(?<kind>[a-z\d]+)\.(?<group>[a-z\d.-]+\.[a-z]+)(?:\/|$)/;

  function ofWords(text, namesOnly) {
    const lower = text.toLowerCase();
    const words = lower.replace(/\[(?:\d*|[*a-z])\]/g, " ").match(/[\p{L}\p{N}][\p{L}\p{N}_-]*/gu) ?? lower.match(/\S+/g);
    return words ? [{ words: words.slice(-maxWords), value: text.replace(/^(?:- )?["'`]?|["'`],?$/g, ""), namesOnly }] : [];
  }

  // keysOf drops indexes and filters. It also splits a key that has dots, since a server
  // prints that like a path; locate.js joins the parts again.
  function keysOf(path) {
    const plain = path.replace(/\["([^"]*)"\]/g, ".$1").replace(new RegExp(`${brackets}|\\{\\}`, "g"), "");
    return plain.split(".").filter((key) => !/^(?:\d*|\*)$/.test(key)).slice(0, maxKeys);
  }

  // subjectAt returns the kind that is named last before a place in the text, or else
  // first. end is where the text turns to another kind.
  function subjectAt(text, at) {
    const named = kindNames.flatMap((pattern) => [...text.matchAll(pattern)]).sort((a, b) => a.index - b.index);
    const own = named.findLast((match) => match.index <= at) ?? named[0] ?? text.match(quotedObject);
    if (!own) return { end: text.length };
    const { kind } = own.groups;
    const isOther = ({ groups }) => groups.kind !== kind || ["group", "version"].some((part) => groups[part] && own.groups[part] && groups[part] !== own.groups[part]);
    const mentions = [own, ...named.filter((match) => !isOther(match))];
    const part = (name) => mentions.map((match) => match.groups[name]).find((found) => found !== undefined);
    return { kind, group: part("group"), version: part("version"), end: named.find((match) => match.index > at && isOther(match))?.index ?? text.length };
  }

  // readingAt makes one reading of the paths that a pattern found, as far as they are of one kind.
  function readingAt(text, matches, pathOf) {
    if (!matches.length) return [];
    const { end, ...subject } = subjectAt(text, matches[0].index);
    const own = matches.filter((match) => match.index < end).slice(0, maxPaths);
    const paths = own.map((match, i) => pathOf(match, text.slice(match.index + match[0].length, own[i + 1]?.index ?? end)));
    return [{ ...subject, paths, isRooted: true, hints: text.slice(0, matches[0].index).match(/[\w-]+/g)?.slice(-maxWords) }];
  }

  function ofError(text) {
    // "patch" stands for the request, and is no field.
    const complaints = [...text.matchAll(complaint)].filter(({ groups }) => groups.before !== "patch");
    return readingAt(text, complaints, ({ 0: written, groups }, after) => {
      const path = (groups.before ?? groups.dotted ?? groups.quoted ?? "").replace("<nil>", "");
      const type = path.endsWith("]") ? undefined : after.match(/(?:must be of type|^expected) (\w+)/)?.[1];
      const isUnknown = written.startsWith("unknown field") || /^(?:field not declared|unknown field)/.test(after);
      return { keys: keysOf(path), type, isUnknown, complaint: after.toLowerCase() };
    });
  }

  // The last line comes first, since the lines before it lead up to it.
  const pathsOf = (leaves) => leaves.filter((leaf) => !leaf.isDeeper).slice(-maxPaths).reverse().map(({ keys, value }) => ({ keys: keysOf(keys.join(".")), value }));

  // ofObject reads lines that have an apiVersion or a kind. A whole object leads to its kind's page.
  function ofObject(leaves) {
    const atTop = (name) => leaves.some(({ keys }) => folded(keys[0]) === name);
    const header = (name) => leaves.find(({ keys }) => folded(keys.join(".")).replace("typemeta.", "") === name);
    const kind = header("kind"), apiVersion = header("apiversion");
    // A reference has a kind too. It is indented, or has a name beside it, which an object has in its metadata.
    if (atTop("name") || (!apiVersion && kind?.indent > 3)) return [];
    if (!kind && !apiVersion) {
      // The object may be the value of one key, such as Terraform's manifest.
      const isWrapped = leaves.length > 1 && leaves.every(({ keys }) => keys.length > 1 && keys[0] === leaves[0].keys[0]);
      return isWrapped ? ofObject(leaves.map((leaf) => ({ ...leaf, keys: leaf.keys.slice(1) }))).filter((object) => object.version) : [];
    }
    const [version, group] = apiVersion ? [...apiVersion.value.split("/").reverse(), ""] : [];
    const fields = atTop("metadata") || atTop("objectmeta") ? [] : leaves.filter((leaf) => leaf !== kind && leaf !== apiVersion);
    return [{ group, version, kind: kind?.value, isRooted: true, paths: pathsOf(fields) }];
  }

  function ofLines(text) {
    const leaves = leavesOf(text), asObject = ofObject(leaves);
    // With its apiVersion an object is of no other kind, even if the site lacks its own.
    const isOnlyObject = asObject.length && leaves.some(({ keys }) => keys[0] === "apiVersion");
    const goTypes = [...text.matchAll(goName)].map(({ groups }) => groups.name);
    return isOnlyObject || !leaves.length ? asObject : [...asObject, { paths: pathsOf(leaves), goTypes }];
  }

  // ofNamedKind reads what has a kind but no path: an error about all of an object, or a data source's block.
  function ofNamedKind(text, subject) {
    // An error has words before its colons, which are no keys.
    const leaves = text.includes(" = ") ? leavesOf(text) : [];
    return [{ ...subject, paths: leaves.some(({ keys }) => keys[0] === "metadata") ? [] : pathsOf(leaves) }];
  }

  // A path that stands alone may start anywhere in an object, with a Go type, or with a variable.
  function ofPathAlone(text, subject) {
    const keys = keysOf(text.replace(dataSource, "").replace(goName, "$<name>").match(pathAlone)?.[1] ?? "");
    const fewest = subject.kind ? 1 : 2;
    const ofType = keys.length > 1 && /^[A-Z]/.test(keys[0]) ? [{ owner: keys[0], paths: [{ keys: keys.slice(1) }] }] : [];
    const anywhere = [keys, keys.slice(1)].filter((own) => own.length >= fewest);
    return [...ofType, ...anywhere.map((own) => ({ ...subject, paths: [{ keys: own }], hints: keys.slice(0, -own.length) }))];
  }

  // A name from a Go package is a type, or else a constant: a type's name and a few more words.
  function ofGoName(text) {
    const { version, name } = [...text.matchAll(goName)][0]?.groups ?? {};
    const words = name?.split(/(?=[A-Z][a-z])/) ?? [];
    return words.slice(0, 4).map((_, dropped) => ({ owner: words.slice(0, words.length - dropped).join(""), hints: [version], paths: [], isNear: dropped > 0 }));
  }

  return (query) => {
    const text = query.slice(0, maxLength).replace(/\r?\n/g, " ");
    // A log escapes an error's quotes and line breaks, Terraform draws a frame around it, and a getter stands for its field.
    const prose = text.replace(/\\+"/g, '"').replace(/\\+n|[│╷╵]/g, " ").replace(/\.Get(\w+)\(\)/g, ".$1").replace(/\s+/g, " ").trim();
    const asError = ofError(prose);
    const asPaths = readingAt(prose, [...prose.matchAll(pathInText)], ([path]) => ({ keys: keysOf(path) }));
    if (asError.length) return asError[0].paths[0].keys.length ? asError : [...asError, ...asPaths];
    const isLines = startsWithKey.test(text) || (startsWithRemark.test(text) && leavesOf(text).length > 0);
    if (isLines && text.search(dataSource) < 0) return [...ofLines(text), ...asPaths];
    const subject = subjectAt(prose, 0), alone = ofPathAlone(prose, subject);
    if (subject.kind) return [...alone, ...asPaths, ...(alone.length || asPaths.length ? [] : ofNamedKind(text, subject))];
    const resource = prose.match(resourceName)?.groups, asResource = resource ? [{ ...resource, paths: [] }] : [];
    if (alone.length) return [...alone, ...asResource, ...(asPaths.length ? asPaths : ofWords(prose, true))];
    const asGo = ofGoName(prose), asLines = asPaths.length || startsWithProse.test(prose) ? [] : ofLines(text);
    return [...asResource, ...(asGo.length ? [] : ofWords(prose, false)), ...asPaths, ...asLines, ...asGo];
  };
})();
