const table = document.getElementById("suspects");
const headings = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });

function sortKey(cell) {
  const text = cell.dataset.value ?? cell.textContent;
  return { text, number: text === "" ? NaN : Number(text.replace(",", ".")) };
}

// Numbers come first, in their own order, and then text.
function compare(a, b) {
  const [aIsText, bIsText] = [Number.isNaN(a.number), Number.isNaN(b.number)];
  if (aIsText && bIsText) return collator.compare(a.text, b.text);
  return aIsText - bIsText || a.number - b.number;
}

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keyed = [...table.tBodies[0].rows].map((row) => [sortKey(row.cells[column]), row]);
    keyed.sort(([a], [b]) => sign * compare(a, b));
    table.tBodies[0].append(...keyed.map(([, row]) => row));
  });
});
