// Tabs for the languages of an example, and copying of examples and spellings.
(() => {
  "use strict";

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

  document.querySelectorAll(".samples").forEach(addTabs);
  for (const type of ["click", "keydown"]) {
    document.querySelector(".tree").addEventListener(type, (event) => {
      if (!event.target.matches(".spellings code") || (type === "keydown" && event.key !== "Enter" && event.key !== " ")) return;
      event.preventDefault();
      copy(event.target.textContent, event.target);
    });
  }
})();
