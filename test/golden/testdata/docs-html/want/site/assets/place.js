// Keeps the reader's place for as long as the tab is open. What is unfolded and each
// example's language belong to the page. What is in view belongs to a step of the history.
(() => {
  "use strict";
  const key = `crdloom:${location.pathname}`;
  const all = (selector) => [...document.querySelectorAll(selector)];
  // A release's page has no tree of fields.
  const tree = document.querySelector(".tree") && fieldTree;
  const find = tree?.find ?? ((id) => document.getElementById(id));
  const open = tree?.open ?? ((details) => (details.open = true));
  let shownAddress = null;

  // A browser may refuse storage, or have none left. The page then starts afresh.
  function orNothing(useStorage) {
    try {
      return useStorage();
    } catch {
      return null;
    }
  }

  function saveFolds() {
    const folds = {
      open: all("main details[open]").map((details) => details.id),
      tabs: all("[role=tab]").map((tab) => tab.getAttribute("aria-selected") === "true"),
    };
    orNothing(() => sessionStorage.setItem(key, JSON.stringify(folds)));
  }

  function unfold(folds) {
    for (const details of all("main details[open]")) details.open = false;
    for (const details of folds.open.map(find)) if (details) open(details);
    all("[role=tab]").forEach((tab, i) => folds.tabs[i] && tab.click());
  }

  // The view is kept by an element in it. A distance from the top of the page would
  // be wrong once a link has unfolded something above.
  function saveView(clicked) {
    // The browser may scroll to a new address before show has seen it.
    if (location.href !== shownAddress) return;
    const main = document.querySelector("main"), { x, width } = main.getBoundingClientRect();
    const inView = [clicked, ...document.elementsFromPoint(x + width / 2, innerHeight / 2)].find((element) => main.contains(element));
    const holder = (inView ?? main).closest("[id]");
    orNothing(() => history.replaceState({ id: holder.id, top: holder.getBoundingClientRect().top }, ""));
    history.scrollRestoration = "manual";
  }

  // Only a step that the reader has seen before has a state.
  function show() {
    const view = history.state, holder = view && find(view.id);
    if (holder) {
      tree?.mark();
      for (let fold = holder.parentElement.closest("details"); fold; fold = fold.parentElement.closest("details")) open(fold);
      scrollBy(0, holder.getBoundingClientRect().top - view.top);
    } else {
      tree?.reveal();
    }
    shownAddress = location.href;
    if (!holder) saveView(null);
  }

  const folds = orNothing(() => JSON.parse(sessionStorage.getItem(key)));
  if (folds) unfold(folds);
  show();
  const side = document.querySelector(".side");
  side.scrollTop = side.querySelector("[aria-current]").offsetTop - innerHeight * 0.8;
  addEventListener("hashchange", show);
  addEventListener("click", (event) => saveView(event.target), true);
  addEventListener("scrollend", () => saveView(null));
  addEventListener("pagehide", saveFolds);
  // A phone may discard a tab in the background with no other event.
  document.addEventListener("visibilitychange", saveFolds);
})();
