// This uses a page in a frame as a person would. A scenario calls see() with what it finds, and the test reads that.
const frame = document.querySelector("iframe");
const seen = [];
const see = (step, ...what) => seen.push(`${step}: ${what.flat().join(" ")}`.trim());

const page = () => frame.contentDocument;
const find = (selector) => page().querySelector(selector);
const shown = (selector, root = page()) => [...root.querySelectorAll(selector)].filter((e) => e.checkVisibility());
const texts = (selector, root) => shown(selector, root).map((e) => e.textContent.trim());
const next = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));

async function visit(fragment = "", width = 1200) {
  frame.width = width;
  frame.src = `/page?${Math.random()}${fragment}`;
  await next(frame, "load");
}

async function reload() {
  frame.contentWindow.location.reload();
  await next(frame, "load");
}

async function travel(steps) {
  frame.contentWindow.history.go(steps);
  await next(frame.contentWindow, "popstate");
}

function enter(selector, value) {
  find(selector).value = value;
  find(selector).dispatchEvent(new Event("input", { bubbles: true }));
}

// isInView reports whether an element's first line is on the screen, with nothing in front of it.
function isInView(element) {
  const box = element.getBoundingClientRect();
  return element.contains(page().elementFromPoint(box.left + 12, box.top + 6));
}

async function run(scenario) {
  try {
    await scenario();
  } catch (error) {
    see("error", error.stack);
  }
  await fetch("/seen", { method: "POST", body: seen.join("\n") });
}
