"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const search = document.getElementById("search");
const items = all("[data-item]").map((element) => ({ element, text: null }));

// An item is found by its own text and by that of the headings above it.
function textOf(element) {
  const heading = element.closest("section, tbody")?.querySelector("h2, .heading");
  return `${heading?.textContent ?? ""} ${element.textContent}`.toLowerCase();
}

function apply() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = {};
  for (const box of all("fieldset input")) {
    chosen[box.name] ??= new Set();
    if (box.checked) chosen[box.name].add(box.value);
  }
  const visible = new Set();
  const reveal = (element) => {
    for (let e = element; e && !visible.has(e); e = e.parentElement) visible.add(e);
  };
  let shown = 0;
  for (const item of items) {
    const { dataset } = item.element;
    const passes = Object.entries(chosen).every(([name, values]) => dataset[name].split(" ").some((v) => values.has(v)));
    if (passes && words.every((word) => (item.text ??= textOf(item.element)).includes(word))) {
      reveal(item.element);
      shown++;
    }
  }
  for (const echo of all("[data-echo]")) {
    if (visible.has(document.getElementById(echo.dataset.echo))) reveal(echo);
  }
  for (const element of all("[data-item], [data-echo], [data-holder]")) element.hidden = !visible.has(element);
  for (const link of all("[data-for]")) link.hidden = !visible.has(document.getElementById(link.dataset.for));
  document.getElementById("none").hidden = shown > 0 || items.length === 0;
  document.getElementById("shown").textContent = `${shown} of ${items.length} shown`;
}

function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) {
    search.value = "";
    for (const box of all("fieldset input")) box.checked = true;
    apply();
  }
  if (target.tagName === "DETAILS") target.open = true;
  target.scrollIntoView();
}

document.querySelector(".tools").addEventListener("input", apply);
addEventListener("hashchange", openTarget);
addEventListener("keydown", (event) => {
  if (event.key === "/" && document.activeElement !== search) {
    event.preventDefault();
    search.focus();
  }
});
if (matchMedia("(max-width: 50rem)").matches) document.getElementById("contents")?.removeAttribute("open");
apply();
openTarget();
