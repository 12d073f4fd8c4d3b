// Keys, "tick all" and the live watch. Everything else works without a script.
"use strict";

const REFRESH_MS = 2000;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox])");
let prefix = "";

function step(by) {
  const rows = all("a[data-row], [data-row] a");
  const here = rows.findIndex((link) => link.closest("tr").contains(document.activeElement));
  rows[Math.max(0, here + by)]?.focus();
}

function press(key) {
  const target = all("[data-key]").find((element) => element.dataset.key === key);
  if (target) isTyping(target) ? target.focus() : target.click();
  else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (key === "x") document.activeElement.closest("tr")?.querySelector("[type=checkbox]")?.click();
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.activeElement.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target)) return;
  if (event.repeat && !"jk".includes(event.key)) return; // a held key must not decide case after case
  if (press(prefix + event.key)) event.preventDefault();
  prefix = event.key === "g" ? "g " : "";
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) all("[name=case]", target.form).forEach((box) => (box.checked = target.checked));
});

function show(fresh) {
  const known = new Set(all("tr[id]").map((row) => row.id));
  const focused = document.activeElement.closest("[data-live] a")?.getAttribute("href");
  all("tr[id]", fresh).forEach((row) => row.classList.toggle("new", !known.has(row.id)));
  for (const part of all("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (part.innerHTML !== replacement.innerHTML) part.replaceChildren(...replacement.childNodes);
  }
  all("[data-live] a").find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
  document.title = fresh.title;
}

async function refresh() {
  const offline = document.getElementById("offline");
  try {
    const response = await fetch(location.origin + location.pathname, { signal: AbortSignal.timeout(10000) });
    if (response.ok && getSelection().isCollapsed) show(new DOMParser().parseFromString(await response.text(), "text/html"));
    offline.hidden = response.ok;
  } catch {
    offline.hidden = false;
  }
  setTimeout(refresh, REFRESH_MS);
}

if (document.querySelector("[data-refresh]")) setTimeout(refresh, REFRESH_MS);
