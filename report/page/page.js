"use strict";
// This filters the review page and the timeline. The URL's fragment is the only state, as in
// "#severity=breaking&q=pod&at=change-1a2b", so reload, Back and a shared link all give the same view.
//
// data-entry   is a line that can be filtered. It names the item that it shows, as several lines may.
// data-where   is what a search finds that line by, and data-names on the item what finds all its lines.
// data-holder  is hidden when it holds no line that shows. Its data-group is the API group.
// data-for     names a holder, whose count and worst severity it shows.
// data-event   is a part of an item with values of its own. The item passes the filters if one such part passes them all.
// data-break   names an item, and shows when that does.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byID = (id) => document.getElementById(id);
const tools = byID("tools");
const search = byID("search");
const facets = all("fieldset", tools).map((fieldset) => fieldset.name);
const severities = ["breaking", "warning", "info"];
const shortList = 8;

// As in --only, case and [] do not matter.
const fold = (text) => text.toLowerCase().replaceAll("[]", "");
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

const items = new Map(all("[data-names]").map((element) => [element.id, readItem(element)]));
const entries = all("[data-entry]").map(readEntry);

function readItem(element) {
  const parts = element.matches(".life") ? all("[data-event]", element) : [element];
  const events = parts.map((part) => ({ element: part, ...Object.fromEntries(facets.map((name) => [name, part.dataset[name]])) }));
  return { element, events, names: fold(element.dataset.names) };
}

function readEntry(element) {
  const item = items.get(element.dataset.entry);
  const section = element.closest("[data-group]");
  const holders = [];
  for (let holder = element; (holder = holder.parentElement.closest("[data-holder]")); ) holders.push(holder);
  const where = fold(`${section.firstElementChild.textContent} ${element.dataset.where}`);
  const severity = element.dataset.severity;
  const events = item.events.map((event) => ({ ...event, severity: severity ?? event.severity, group: section.dataset.group }));
  return { element, item, holders, where, severity, events };
}

// The view: what is searched for, which values are chosen, and the element that is linked to.

function readURL() {
  const fragment = location.hash.slice(1);
  const keys = new URLSearchParams(fragment.includes("=") ? fragment : { at: fragment });
  const offered = (name) => all(`[name=${name}]:not(fieldset), [name=${name}] option`, tools).map((e) => e.value);
  const chosen = {};
  for (const name of [...facets, "group"]) {
    chosen[name] = keys.getAll(name).filter((value) => value && offered(name).includes(value));
  }
  return { query: keys.get("q") ?? "", chosen, at: keys.get("at") ?? "" };
}

function urlOf(at) {
  const keys = new URLSearchParams([...new FormData(tools)].filter(([, value]) => value));
  if (keys.size === 0) return `#${at}`;
  if (at) keys.set("at", at);
  return `#${keys}`;
}

function fillTools(view) {
  if (search.value !== view.query) search.value = view.query;
  byID("group").value = view.chosen.group[0] ?? "";
  for (const box of all("[type=checkbox]", tools)) box.checked = view.chosen[box.name].includes(box.value);
}

// Filtering.

function entriesFoundBy(query) {
  const words = fold(query).split(/\s+/).map((word) => word.replace(/(.):$/, "$1")).filter(Boolean);
  const byName = (entry, word) => entry.where.includes(word) || entry.item.names.includes(word);
  const found = entries.filter((entry) => words.every((word) => byName(entry, word)));
  if (found.length > 0) return found;
  // Descriptions mention so much that they only count when no name matches.
  return entries.filter((entry) => words.every((word) => byName(entry, word) || factsOf(entry.item).includes(word)));
}

function factsOf(item) {
  item.facts ??= fold(all(".facts tbody td", item.element).map((cell) => cell.textContent).join(" "));
  return item.facts;
}

function passingEvents(entry, chosen, except) {
  return entry.events.filter((event) =>
    Object.entries(chosen).every(([name, values]) => name === except || values.length === 0 || values.includes(event[name])),
  );
}

// itemsBy sorts the items of some entries under the keys that each entry has.
function itemsBy(some, keysOf) {
  const sorted = new Map();
  for (const entry of some) {
    for (const key of keysOf(entry)) {
      if (!sorted.has(key)) sorted.set(key, new Set());
      sorted.get(key).add(entry.item);
    }
  }
  return sorted;
}

// filter shows what passes, and the target of a link whether it does or not. It reports whether that was an exception.
function filter(view) {
  const found = entriesFoundBy(view.query);
  const shown = new Set(found.filter((entry) => passingEvents(entry, view.chosen).length > 0));
  markEvents(shown, view.chosen);
  const held = itemsBy(shown, (entry) => entry.holders);
  const shownItems = new Set([...shown].map((entry) => entry.item));
  const target = byID(view.at);
  const linked = entries.filter((entry) => entry.item.element === target || entry.holders.includes(target));
  const excepted = new Set(linked.some((entry) => shown.has(entry)) ? [] : linked.filter((entry) => target.contains(entry.element)));
  const exceptedHolders = new Set([...excepted].flatMap((entry) => entry.holders));
  for (const entry of entries) entry.element.hidden = !shown.has(entry) && !excepted.has(entry);
  for (const holder of all("[data-holder]")) holder.hidden = !held.has(holder) && !exceptedHolders.has(holder);

  showChoices(found, view.chosen);
  const worst = worstByHolder(shown);
  showContents(held, worst);
  if (byID("breaks")) showBreaks(shown, worst);
  const isNarrowed = urlOf("") !== "#";
  const total = `${items.size} ${byID("shown").dataset.noun}`;
  byID("shown").textContent = isNarrowed ? `${shownItems.size} of ${total}` : total;
  byID("clear").hidden = !isNarrowed;
  byID("none").hidden = shown.size > 0 || excepted.size > 0 || items.size === 0;
  return excepted.size > 0;
}

// In a row of the timeline, the events that the filters leave out are faint.
function markEvents(shown, chosen) {
  for (const entry of shown) {
    if (!entry.element.matches(".life")) return;
    const passing = passingEvents(entry, chosen);
    for (const event of entry.events) event.element.classList.toggle("faint", !passing.includes(event));
    for (const mark of all("[data-release]", entry.element.firstElementChild)) {
      mark.classList.toggle("faint", !passing.some((event) => event.element.dataset.release === mark.dataset.release));
    }
  }
}

// Each choice counts what it would show, under the search and the other filters.
function showChoices(found, chosen) {
  const countsOf = (name) => itemsBy(found, (entry) => passingEvents(entry, chosen, name).map((event) => event[name]));
  for (const name of facets) {
    const counts = countsOf(name);
    for (const box of all(`input[name=${name}]`, tools)) {
      box.nextElementSibling.textContent = counts.get(box.value)?.size ?? 0;
      box.parentElement.classList.toggle("empty", !counts.has(box.value));
    }
  }
  const counts = countsOf("group");
  for (const option of all("option", tools).slice(1)) {
    option.textContent = `${option.value} (${counts.get(option.value)?.size ?? 0})`;
  }
}

// A change can be milder in one operation than in another, so this goes by entries and not by their items.
function worstByHolder(shown) {
  const worst = new Map();
  for (const severity of severities) {
    for (const entry of shown) {
      if (entry.severity !== severity) continue;
      for (const holder of entry.holders) if (!worst.has(holder)) worst.set(holder, severity);
    }
  }
  return worst;
}

function showContents(held, worst) {
  for (const link of all("[data-for]")) {
    const inside = held.get(byID(link.dataset.for));
    link.hidden = !inside;
    if (!inside) continue;
    link.querySelector("small").textContent = inside.size;
    link.querySelector(".dot")?.setAttribute("class", `dot ${worst.get(byID(link.dataset.for))}`);
  }
}

let listsAllBreaks = false;

function showBreaks(shown, worst) {
  const shownItems = new Set([...shown].filter((entry) => entry.severity === "breaking").map((entry) => entry.item));
  const lines = all("[data-break]");
  const breaks = lines.filter((line) => shownItems.has(items.get(line.dataset.break)));
  const listed = new Set(listsAllBreaks ? breaks : breaks.slice(0, shortList));
  for (const line of lines) line.hidden = !listed.has(line);
  byID("breaks").hidden = breaks.length === 0;
  byID("all-breaks").hidden = listed.size === breaks.length;
  byID("all-breaks").textContent = `Show all ${breaks.length}`;

  const broken = [...worst.keys()].filter((holder) => worst.get(holder) === "breaking");
  const counts = [count(breaks.length, "change")];
  for (const sort of ["kind", "operation"]) {
    const n = broken.filter((holder) => holder.dataset.sort === sort).length;
    if (n > 0) counts.push(`in ${count(n, sort)}`);
  }
  document.querySelector("#breaks h2 small").textContent = counts.join(", ");
}

// Navigation.

// targetOf returns what a link leads to. A filter by group can hide a change's card, and still show it under another kind or operation.
function targetOf(id) {
  const echo = entries.find((entry) => entry.item.element.id === id && !entry.element.hidden);
  return byID(id)?.hidden && echo ? echo.element : byID(id);
}

function show() {
  const view = readURL();
  fillTools(view);
  const isException = filter(view);
  const target = targetOf(view.at);
  document.querySelector(".target")?.classList.remove("target");
  byID("gone").hidden = !view.at || target !== null;
  byID("exception").hidden = !isException;
  // After a reload the browser would go back to where it was, though the lines that were open above are closed again.
  history.scrollRestoration = target ? "manual" : "auto";
  if (!target) return;
  if (target.matches("details")) {
    fillEcho(target);
    target.open = true;
  }
  target.classList.add("target");
  measureHeaders();
  target.scrollIntoView();
}

let isTyping = false;

// go adds a step for Back, except for each further letter of a search.
function go(url, typed = false) {
  if (typed && isTyping) history.replaceState(null, "", url);
  else if (url !== (location.hash || "#")) history.pushState(null, "", url);
  isTyping = typed;
  show();
}

// A link lands below what sticks to the top, whose height depends on how its lines wrap.
function measureHeaders() {
  const style = document.documentElement.style;
  style.setProperty("--tools", `${getComputedStyle(tools).position === "sticky" ? tools.offsetHeight : 0}px`);
  style.setProperty("--releases", `${byID("releases")?.offsetHeight ?? 0}px`);
}

function followLink(link) {
  const id = link.hash.slice(1);
  go(urlOf(id));
  const target = targetOf(id);
  target?.setAttribute("tabindex", "-1");
  target?.focus({ preventScroll: true });
}

function focusFirstResult() {
  entries.find((entry) => !entry.element.hidden)?.element.firstElementChild.focus();
}

// A line that repeats a change gets that change's details when it is opened.
function fillEcho(line) {
  if (line.id || !line.dataset.entry) return;
  const details = byID(line.dataset.entry).lastElementChild.cloneNode(true);
  if (!("example" in line.dataset)) details.querySelector(".example")?.remove();
  line.lastElementChild.replaceWith(details);
}

// navigator.clipboard is missing on a page that came over plain HTTP, as build artifacts often do.
function copy(button) {
  getSelection().selectAllChildren(button.closest("figure").querySelector("pre"));
  if (!document.execCommand("copy")) return;
  getSelection().removeAllRanges();
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

tools.addEventListener("input", (event) => {
  go(urlOf(""), event.target === search);
  scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
});
tools.addEventListener("submit", (event) => event.preventDefault());
byID("clear").addEventListener("click", () => go("#"));
byID("all-breaks")?.addEventListener("click", () => {
  listsAllBreaks = true;
  filter(readURL());
});
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    followLink(link);
  } else if (event.target.matches("[data-copy]")) {
    copy(event.target);
  }
});
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target === search && !event.isComposing) {
    event.preventDefault();
    focusFirstResult();
  } else if (event.key === "/" && document.activeElement !== search) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("toggle", (event) => event.newState === "open" && fillEcho(event.target), { capture: true });
addEventListener("popstate", () => {
  isTyping = false;
  show();
});
new ResizeObserver(measureHeaders).observe(tools);
if (matchMedia("(max-width: 50rem)").matches) byID("contents")?.removeAttribute("open");
show();
