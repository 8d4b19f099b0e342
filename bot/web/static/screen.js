// Conveniences only: every page works without them. No words are here, so that all of them can be translated.

const PAUSE_MS = 180;
const byId = (id) => document.getElementById(id);

/** Sends all that is typed on the page to be kept, and loads the page again: in `locale`, or after signing in. */
function keepTyped(locale = "") {
  const keep = byId("keep");
  const fields = new Map([["locale", locale]]);
  for (const form of document.querySelectorAll("main form")) {
    if (form.closest("details:not([open])") || !form.querySelector("input:not([type=hidden]), textarea, select")) continue;
    const posted = form.method === "post";
    for (const [name, value] of new FormData(form)) fields.set(posted ? name : form.elements[name].id, value);
  }
  for (const [name, value] of fields) {
    if (name === "csrf" || name === "from") continue;
    keep.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  keep.submit();
}

/** The content of one of our own pages. Null if there is none to show, which the person is then told. */
async function load(url, options) {
  let page;
  try {
    const response = await fetch(url, options);
    if (response.status < 500) page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch (error) {
    if (error.name === "AbortError") return null;
  }
  const reached = page?.querySelector(".languages"); // A proxy's own error page has none.
  byId("offline").hidden = Boolean(reached);
  if (!reached) return null;
  const content = page.getElementById("page");
  if (!content) keepTyped();
  return content;
}

function show(content, within) {
  within.replaceChildren(...content.childNodes);
  byId("announcer").textContent = within.querySelector("[data-announce]")?.textContent ?? "";
}

/** What is searched for or tried stays out of the address, which the browser's history would keep after signing out. */
const asked = {
  recall: (name) => sessionStorage.getItem(`${name} ${history.state?.visit}`),
  keep(name, words) {
    if (!history.state) history.replaceState({ visit: Math.random() }, "");
    sessionStorage.setItem(`${name} ${history.state.visit}`, words);
  },
};

/** A page's own box. With `data-resumes` it opens on its last words, which its forms then need not take along. */
function askInPlace(path) {
  async function ask(q, again = false) {
    const content = await load(`${path}?${new URLSearchParams({ q })}`);
    if (!content) return;
    if (again) content.prepend(...document.querySelectorAll("#page > :is(.notice, [role=alert])"));
    show(content, byId("page"));
    asked.keep("try", q);
    sessionStorage.setItem(path, q);
    (byId("notice") ?? document.querySelector(".ask input")).focus();
  }
  document.addEventListener("submit", (event) => {
    if (!event.target.matches(".ask, [data-asks]")) return;
    event.preventDefault();
    ask(new FormData(event.target, event.submitter).get("q"));
  });
  const resumes = document.querySelector("[data-resumes]") && !byId("question").value;
  const last = asked.recall("try") ?? (resumes && sessionStorage.getItem(path));
  if (last) ask(last, true);
}

/** A form that takes a search along to its page leaves it here instead. */
function leaveOutSearch({ target }) {
  const carried = target.querySelector("[data-carried]");
  if (!carried) return;
  sessionStorage.setItem(carried.dataset.carried, carried.value);
  carried.remove();
}

/** Results lie over the page rather than replacing it, so that a form that is half filled in stays so. */
function searchAsYouType(box) {
  let timer, pending;
  const cover = (covered) => {
    byId("found").hidden = !covered;
    byId("page").hidden = covered;
  };
  async function search(url = `${box.form.action}?${new URLSearchParams({ q: box.value })}`) {
    pending = new AbortController();
    const content = await load(url, { signal: pending.signal });
    if (!content) return;
    show(content, byId("found"));
    cover(true);
  }
  function typed(event) {
    clearTimeout(timer);
    pending?.abort();
    asked.keep("search", box.value);
    if (!box.value.trim()) cover(false);
    else if (!event.isComposing) timer = setTimeout(search, PAUSE_MS);
  }
  box.addEventListener("input", typed);
  box.addEventListener("compositionend", typed);
  box.form.addEventListener("submit", (event) => {
    event.preventDefault();
    typed(event);
  });
  byId("found").addEventListener("click", (event) => {
    if (!event.target.matches(".pages a")) return;
    event.preventDefault();
    search(event.target.href);
  });
  box.value = asked.recall("search") ?? box.value;
  if (box.value.trim() && location.href.split("?")[0] !== box.form.action) search();
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    box.select();
  });
}

/** Reorders in place, with the focus kept on the button so that it can be pressed again. */
function reorderInPlace() {
  let dragged, busy;
  async function move(form, number, button) {
    if (busy) return;
    busy = true;
    const body = new URLSearchParams({ csrf: form.elements.csrf.value, number });
    const content = await load(form.action, { method: "POST", body });
    busy = false;
    if (!content) return;
    for (const field of document.querySelectorAll("details[open] .field input")) {
      const again = content.querySelector(`#${field.id}`);
      if (again) [again.value, again.closest("details").open] = [field.value, true];
    }
    show(content, byId("page"));
    if (button) [button.id, button.dataset.otherwise].map(byId).find((next) => next && !next.disabled)?.focus();
  }
  const rowOf = (event) => event.target.closest?.("li[draggable]");
  const targetOf = (event) => (dragged && rowOf(event)?.parentNode === dragged.parentNode ? rowOf(event) : null);

  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-live]")) return;
    event.preventDefault();
    move(event.target, event.submitter.value, event.submitter);
  });
  // The text in an open entry's fields cannot be selected while its row can be dragged.
  document.addEventListener("toggle", (event) => rowOf(event)?.setAttribute("draggable", !event.target.open), true);
  document.addEventListener("dragstart", (event) => (dragged = rowOf(event))?.classList.add("dragged"));
  document.addEventListener("dragover", (event) => {
    if (!targetOf(event)) return;
    event.preventDefault();
    targetOf(event).classList.add("target");
  });
  document.addEventListener("dragleave", (event) => targetOf(event)?.classList.remove("target"));
  document.addEventListener("drop", (event) => {
    if (!targetOf(event)) return;
    event.preventDefault();
    move(dragged.querySelector("[data-live]"), targetOf(event).value);
  });
  document.addEventListener("dragend", () => {
    dragged?.classList.remove("dragged");
    dragged = null;
  });
}

function assistEditor(text) {
  const limit = Number(text.dataset.limit);
  const numbers = new Intl.NumberFormat(document.documentElement.lang);
  function count() {
    const length = [...text.value].length;
    byId("count").textContent = `${numbers.format(length)} / ${numbers.format(limit)}`;
    byId("count").classList.toggle("over", length > limit);
  }
  count();
  text.addEventListener("input", count);
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) text.form.requestSubmit();
  });
}

/** "Select all" ticks the rows of its form, and follows them. */
function tickAll({ target }) {
  const all = target.form?.querySelector("[data-all]");
  if (!all) return;
  const ticks = [...target.form.querySelectorAll(".tick input")];
  if (target === all) for (const tick of ticks) tick.checked = all.checked;
  all.checked = ticks.every((tick) => tick.checked);
  all.indeterminate = !all.checked && ticks.some((tick) => tick.checked);
}

/** On a phone the groups and the tabs scroll sideways, and elsewhere a long column of groups scrolls down. */
function centre(link) {
  const [row, column] = [link.parentNode, link.closest("header")];
  row.scrollLeft = link.offsetLeft - row.offsetLeft - (row.clientWidth - link.clientWidth) / 2;
  if (column) column.scrollTop = link.offsetTop - column.clientHeight / 2;
}

/** Signing out empties the screen's other tabs too, and no page comes back from the back/forward cache. */
function leaveNothingBehind(form) {
  const tabs = new BroadcastChannel(form.action);
  document.addEventListener("submit", (event) => {
    if (event.target.matches("[data-leave], [data-ends-session]")) tabs.postMessage("signed out");
  });
  tabs.addEventListener("message", () => location.replace(form.action));
  addEventListener("pagehide", (event) => event.persisted && document.body.replaceChildren());
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

if (document.querySelector("[data-leave]")) leaveNothingBehind(document.querySelector("[data-leave]"));
if (!byId("search")) sessionStorage.clear(); // Only the pages behind the door have the box.
byId("keep")?.addEventListener("click", (event) => {
  if (event.target.name !== "locale") return;
  event.preventDefault();
  keepTyped(event.target.value);
});
if (document.querySelector(".ask")) askInPlace(new URL(document.querySelector(".ask").action).pathname);
document.addEventListener("submit", leaveOutSearch);
if (byId("search")) searchAsYouType(byId("search"));
if (document.querySelector("[data-live]")) reorderInPlace();
document.addEventListener("change", tickAll);
if (byId("count")) assistEditor(byId("text"));
document.querySelectorAll(":is(.places, .tabs) [aria-current]").forEach(centre);
