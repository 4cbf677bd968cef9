// Filters the report by a function's name, and by the values and outcomes of its rows.
// Without this script the page shows everything.
"use strict";

/** With no more matches than this, they are opened. */
const MOST_OPENED = 5;

/**
 * @typedef {object} Filter
 * @property {string[]} names Words that a function's name or file must contain.
 * @property {string[]} values `factor=value` or `value`, each of which a row must hold.
 * @property {string} status The status of a function, or empty for any.
 * @property {string} outcome The outcome of a row, or empty for any.
 */

/**
 * Splits text at spaces, except between quotation marks.
 * @param {FormDataEntryValue | null} text
 * @returns {string[]}
 */
function words(text) {
  const found = String(text).toLowerCase().match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
  return found.map((word) => word.replaceAll('"', ""));
}

/**
 * @param {HTMLFormElement} form
 * @returns {Filter}
 */
function readFilter(form) {
  const data = new FormData(form);
  const [kind, wanted = ""] = String(data.get("outcome")).split(":");
  return {
    names: words(data.get("function")),
    values: words(data.get("values")),
    status: kind === "function" ? wanted : "",
    outcome: kind === "row" ? wanted : "",
  };
}

/**
 * The text of each element that fits `selector`, in lower case.
 * @param {Element} parent
 * @param {string} selector
 * @returns {string[]}
 */
function texts(parent, selector) {
  const elements = [...parent.querySelectorAll(selector)];
  return elements.map((element) => (element.textContent ?? "").toLowerCase().replaceAll('"', ""));
}

/**
 * Hides the rows of one function that do not fit, and says whether any does.
 * @param {HTMLElement} section
 * @param {Filter} filter
 * @returns {boolean}
 */
function filterRows(section, filter) {
  const factors = texts(section, "th.factor");
  const rows = [...section.querySelectorAll("tr")].filter((row) => row.dataset.outcome);
  for (const row of rows) {
    const labels = filter.values.length > 0 ? texts(row, "td.value") : [];
    const held = labels.flatMap((label, column) => [label, `${factors[column]}=${label}`]);
    const hasOutcome = !filter.outcome || row.dataset.outcome === filter.outcome;
    row.hidden = !hasOutcome || !filter.values.every((value) => held.includes(value));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  for (const count of section.querySelectorAll(".shown")) {
    count.textContent = shown < rows.length ? `${shown} of ` : "";
  }
  return shown > 0;
}

/** @param {HTMLFormElement} form */
function applyFilter(form) {
  const filter = readFilter(form);
  const byRow = filter.values.length > 0 || filter.outcome !== "";
  const sections = [...document.querySelectorAll("section")];
  for (const section of sections) {
    const name = texts(section, ".name, .source").join(" ");
    const hasName = filter.names.every((word) => name.includes(word));
    const hasStatus = !filter.status || section.dataset.status === filter.status;
    const hasRows = filterRows(section, filter) || !byRow;
    section.hidden = !(hasName && hasStatus && hasRows);
  }

  const shown = sections.filter((section) => !section.hidden);
  const isFiltered = byRow || shown.length < sections.length;
  document.body.classList.toggle("filtered", isFiltered);
  document.body.classList.toggle("by-row", byRow);
  for (const output of form.querySelectorAll("output")) {
    output.value = isFiltered ? `${shown.length} of ${sections.length} shown` : "";
  }
  for (const section of shown) {
    for (const details of section.querySelectorAll("details")) {
      const isWanted = details.parentElement === section
        ? isFiltered && shown.length <= MOST_OPENED
        : byRow && details.classList.contains("rows");
      details.open = isWanted || details.hasAttribute("data-open");
    }
  }
}

for (const form of document.forms) {
  form.hidden = false;
  form.addEventListener("input", () => applyFilter(form));
  form.addEventListener("submit", (event) => event.preventDefault());
}
