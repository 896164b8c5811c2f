// Wrong labels found and left, against rows checked.

const PLOT = { left: 40, right: 290, top: 10, bottom: 116 };

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// The next round number whose half is whole too.
function roundedUp(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 10)));
  return power * [1, 2, 3, 4, 6, 8, 10].find((step) => step * power >= value);
}

export function drawChart(svg, points) {
  const now = points.at(-1);
  const counted = points.filter((point) => "left" in point);
  const widest = roundedUp(Math.max(...points.map((point) => point.checked)));
  // The first intervals are so wide that they would flatten all else.
  const tallest = roundedUp(Math.max(now.found, 1.2 * (now.high ?? 0)));
  const x = (checked) => PLOT.left + ((PLOT.right - PLOT.left) * checked) / widest;
  const y = (count) => PLOT.bottom - (PLOT.bottom - PLOT.top) * Math.min(count / tallest, 1);
  const path = (list, field) => list.map((point) => `${x(point.checked)},${y(point[field])}`).join(" ");
  const series = (list, field) => [
    shape("polyline", { class: field, points: path(list, field) }),
    ...list.slice(-1).map((end) => shape("circle", { class: field, cx: x(end.checked), cy: y(end[field]), r: 3 })),
  ];
  const brief = new Intl.NumberFormat("en", { notation: "compact" }).format;

  svg.replaceChildren(
    ...[0, 0.5, 1].flatMap((share) => {
      const level = y(share * tallest);
      return [
        shape("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: level, y2: level }),
        shape("text", { x: PLOT.left - 6, y: level + 4, "text-anchor": "end" }, brief(share * tallest)),
        shape("text", { x: x(share * widest), y: PLOT.bottom + 15, "text-anchor": "middle" }, brief(share * widest)),
      ];
    }),
    shape("text", { x: x(widest / 2), y: PLOT.bottom + 30, "text-anchor": "middle" }, "rows checked"),
    shape("polygon", { class: "left", points: `${path(counted, "high")} ${path(counted.toReversed(), "low")}` }),
    ...series(counted, "left"),
    ...series(points, "found"),
  );
}
