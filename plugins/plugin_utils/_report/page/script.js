"use strict";
// Filtering, sorting and paging for rows that are already in the page. Text is only ever set as text.

const PAGE_ROWS = Number(document.body.dataset.pageRows);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [form, search, severity, onlyNew] = ["filters", "search", "severity", "only-new"].map((id) =>
  document.getElementById(id),
);
const collator = new Intl.Collator("en", { numeric: true });
const tiles = all(".tile");
let picked = null;

const clusters = new Map(
  all("#clusters tbody tr").map((row) => [
    row.dataset.cluster,
    { status: row.dataset.status, text: wording([...row.cells].slice(0, 4)) },
  ]),
);

const tables = all(".table").map((box) => {
  const card = box.closest("details");
  const more = document.createElement("p");
  more.className = "more";
  box.append(more);
  const heading = card ? wording(all(":scope > summary > b, :scope > .remedy", card)) : "";
  return { box, card, more, heading, section: box.closest("section").id, rows: all("tbody tr", box), limit: PAGE_ROWS };
});

function wording(elements) {
  return elements.map((element) => element.textContent).join(" ").toLowerCase();
}

function filter() {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const statuses = tiles.filter((tile) => tile.ariaPressed === "true").map((tile) => tile.dataset.status);
  const narrowed = Boolean(severity.value) || onlyNew.checked;
  const active = narrowed || terms.length > 0 || statuses.length > 0 || picked !== null;
  const chosen = (id) =>
    (picked === null || id === picked) && (!statuses.length || statuses.includes(clusters.get(id).status));
  const mentions = (element, heading = "") =>
    terms.every((term) => {
      element.words ??= wording([...element.children]);
      return element.words.includes(term) || heading.includes(term) || clusters.get(element.dataset.cluster).text.includes(term);
    });

  // Findings go first: the severity and "only new" choose clusters by the findings that they have.
  const withFindings = new Set();
  for (const table of tables.filter(({ card }) => card)) {
    const wanted = !severity.value || table.card.dataset.severity === severity.value;
    table.matches = table.rows.filter(
      (row) => wanted && chosen(row.dataset.cluster) && (!onlyNew.checked || "new" in row.dataset) && mentions(row, table.heading),
    );
    if (table.section === "findings") table.matches.forEach((row) => withFindings.add(row.dataset.cluster));
    table.card.hidden = !table.matches.length;
    table.card.open ||= narrowed || terms.length > 0;
  }
  const passes = (element, byFindings) => {
    const id = element.dataset.cluster;
    const found = withFindings.has(id);
    return chosen(id) && (found || !narrowed) && ((found && byFindings) || mentions(element));
  };
  for (const table of tables.filter(({ card }) => !card)) {
    table.matches = table.rows.filter((row) => passes(row, table.section !== "changes"));
  }
  for (const article of all("article")) article.hidden = !passes(article, true);

  tables.forEach(show);
  const count = `${tables[0].matches.length} of ${clusters.size} clusters`;
  document.getElementById("filtered").textContent = active ? `Filtered: ${count} match.` : "";
}

function show(table) {
  // The other rows leave the document: tens of thousands slow a browser down even when they are hidden.
  const shown = table.matches.slice(0, table.limit);
  for (const row of shown) delete row.dataset.later;
  table.box.querySelector("tbody").replaceChildren(...shown);
  const left = table.matches.length - shown.length;
  table.more.hidden = left === 0 && shown.length > 0;
  table.more.textContent = left ? `${shown.length} of ${table.matches.length} rows shown.` : "Nothing matches the filter.";
  if (!left) return;
  const step = Math.min(left, 1000);
  const button = document.createElement("button");
  button.textContent = step === left ? "Show all" : `Show ${step} more`;
  button.addEventListener("click", () => {
    table.limit += step;
    show(table);
  });
  table.more.append(button);
}

function sort(table, heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction === 1 ? "ascending" : "descending";
  const keyed = table.rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, number: Number(cell.dataset.sort ?? 0), text: cell.textContent };
  });
  keyed.sort((a, b) => direction * (a.number - b.number || collator.compare(a.text, b.text)));
  table.rows = keyed.map(({ row }) => row);
  filter();
}

for (const table of tables) {
  for (const button of all("thead button", table.box)) button.addEventListener("click", () => sort(table, button.parentElement));
}
for (const tile of tiles) {
  tile.addEventListener("click", () => {
    tile.ariaPressed = String(tile.ariaPressed !== "true");
    filter();
  });
}
for (const button of all(".pick")) {
  button.addEventListener("click", () => {
    const id = button.closest("tr").dataset.cluster;
    picked = picked === id ? null : id;
    filter();
  });
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  [picked, search.value, severity.value, onlyNew.checked] = [null, "", "", false];
  for (const tile of tiles) tile.ariaPressed = "false";
  filter();
});

// Paper cannot be clicked: it gets every cluster and every kind of finding. Other long tables say what they leave out.
let beforePrinting = [];
addEventListener("beforeprint", () => {
  beforePrinting = tables.map(({ limit, card }) => ({ limit, open: card?.open }));
  for (const table of tables) {
    if (table.card) table.card.open = true;
    else if (table.section !== "changes") table.limit = Infinity;
    show(table);
  }
});
addEventListener("afterprint", () => {
  beforePrinting.forEach(({ limit, open }, index) => {
    const table = tables[index];
    table.limit = limit;
    if (table.card) table.card.open = open;
    show(table);
  });
});

form.hidden = false;
filter();
