// Keeps the reader's place on a kind's page for as long as the tab is open: what
// is unfolded, each example's language, and how far the page is scrolled.
(() => {
  "use strict";
  const key = `crdloom:${location.pathname}`;
  const all = (selector) => [...document.querySelectorAll(selector)];

  // A browser may refuse storage, or have none left. The page then starts afresh.
  function orNothing(useStorage) {
    try {
      return useStorage();
    } catch {
      return null;
    }
  }

  function save() {
    const place = {
      open: all("main details[open]").map((details) => details.id),
      tabs: all("[role=tab]").map((tab) => tab.getAttribute("aria-selected") === "true"),
      hash: location.hash,
      scrollY,
    };
    orNothing(() => sessionStorage.setItem(key, JSON.stringify(place)));
  }

  function unfold(place) {
    for (const details of all("main details[open]")) details.open = false;
    for (const details of place.open.map(fieldTree.find)) if (details) fieldTree.open(details);
    all("[role=tab]").forEach((tab, i) => place.tabs[i] && tab.click());
  }

  const place = orNothing(() => JSON.parse(sessionStorage.getItem(key)));
  const cameBack = ["reload", "back_forward"].includes(performance.getEntriesByType("navigation")[0]?.type);
  if (place) unfold(place);
  if (cameBack && place?.hash === location.hash) {
    fieldTree.mark();
    scrollTo(0, place.scrollY);
  } else {
    fieldTree.reveal();
  }
  const side = document.querySelector(".side");
  side.scrollTop = side.querySelector("[aria-current]").offsetTop - innerHeight * 0.8;
  addEventListener("pagehide", save);
  // A phone may discard a tab in the background with no other event.
  document.addEventListener("visibilitychange", save);
})();
