// The kernel under its roofs, and the load on each unit.

const { el, svg, format, data } = kerf;
const { plot, why_no_plot, loads, basis } = data.roofline;
const NARROW_PIXELS = 440;

function drawRoofs(frame, x, y) {
  const ridge = plot.peak / plot.bandwidth;
  const [left, right] = x.domain;
  const start = Math.max(left, y.domain[0] / plot.bandwidth);
  const corners = [
    [start, start * plot.bandwidth],
    [ridge, plot.peak],
    [right, plot.peak],
  ];
  const points = corners.map(([intensity, rate]) => `${x(intensity)},${y(rate)}`).join(" ");
  const slope =
    (Math.atan2(y(plot.peak) - y(start * plot.bandwidth), x(ridge) - x(start)) * 180) / Math.PI;
  const middle = start ** 0.6 * ridge ** 0.4;
  const transform = `translate(${x(middle)} ${y(middle * plot.bandwidth)}) rotate(${slope})`;
  const [memory, compute] = plot.relative
    ? ["memory roof", plot.unit]
    : [
        `memory, ${format.number(plot.bandwidth)} TB/s`,
        `peak arithmetic, ${format.number(plot.peak)} TFLOP/s`,
      ];
  frame.root.append(
    svg("polygon", {
      class: "under",
      points: `${points} ${frame.right},${frame.bottom} ${x(start)},${frame.bottom}`,
    }),
    svg("polyline", { class: "roof", points }),
    svg("text", { class: "strong", transform, dy: -8, "text-anchor": "middle" }, memory),
    svg(
      "text",
      { class: "strong", x: frame.right, y: y(plot.peak) - 8, "text-anchor": "end" },
      compute,
    ),
  );
}

function drawKernel(frame, x, y) {
  const [cx, cy] = [x(plot.intensity), y(plot.rate)];
  const roof = Math.min(plot.peak, plot.intensity * plot.bandwidth);
  const hedge = plot.is_at_most && roof < plot.peak ? "at most " : plot.estimated ? "about " : "";
  const reach = hedge + format.percent((100 * plot.rate) / roof);
  const place = plot.relative
    ? null
    : `${format.number(plot.rate)} TFLOP/s at ${format.number(plot.intensity)} FLOP/byte`;
  const lines = [
    `${reach} of the ${roof < plot.peak ? "memory" : "arithmetic"} roof`,
    plot.estimated && "This place is estimated.",
    place,
    plot.least_intensity < plot.intensity &&
      `${format.number(plot.least_intensity)} FLOP/byte if no cache serves anything`,
  ];
  const point = svg("circle", {
    class: `kernel mark ${plot.estimated ? "estimated" : ""}`,
    cx,
    cy,
    r: 7,
    tabindex: 0,
  });
  const label = svg(
    "text",
    { class: "strong", y: cy + 24 },
    frame.width < NARROW_PIXELS ? reach : lines[0],
  );
  frame.root.append(
    svg("line", { class: "range", x1: x(plot.least_intensity), x2: cx, y1: cy, y2: cy }),
    kerf.tooltip(point, lines),
    label,
  );
  // To the right and below, it is clear of the roofs.
  label.setAttribute("x", Math.min(cx, frame.right - label.getComputedTextLength()));
}

function draw(frame) {
  const ridge = plot.peak / plot.bandwidth;
  const across = [
    Math.min(plot.least_intensity / 3, ridge / 60),
    Math.max(plot.intensity * 3, ridge * 10),
  ];
  const up = [Math.min(plot.rate / 4, plot.peak / 60), Math.max(plot.rate, plot.peak) * 2];
  const x = kerf.log(across, [frame.left, frame.right]);
  const y = kerf.log(up, [frame.bottom, frame.top]);
  kerf.axisX(frame, x, {
    title: plot.relative ? "arithmetic's load over memory's" : "FLOP per byte",
  });
  kerf.axisY(
    frame,
    y,
    plot.relative
      ? { title: "of peak arithmetic", format: (share) => `${format.number(100 * share)}%` }
      : { title: "TFLOP/s" },
  );
  drawRoofs(frame, x, y);
  drawKernel(frame, x, y);
}

function loadRow({ unit, pct, uncached_pct, estimated }) {
  const track = el(
    "div",
    { class: "track" },
    kerf.bar(pct / 100, "var(--c1)", estimated ? "estimated" : ""),
  );
  const hedge = uncached_pct > pct ? "at least " : estimated && pct > 0 ? "about " : "";
  const figure = `${hedge}${format.percent(pct)}`;
  return [unit, track, figure];
}

const picture = el("div", {});
const table = el(
  "div",
  { class: "loads" },
  kerf.table(["unit", "", ">of its roof"], loads.filter(({ why }) => !why).map(loadRow)),
);
for (const { unit, pct, uncached_pct, why } of loads) {
  const uncached = format.percent(uncached_pct);
  if (!why && uncached_pct > pct && uncached !== format.percent(pct)) {
    const text = `If no cache served what workgroups may share, ${unit} would be at about ${uncached}.`;
    table.append(el("p", { class: "note" }, text));
  }
  if (why) table.append(el("p", { class: "note" }, `The load on ${unit} is unknown: ${why}.`));
}
kerf.section("roofline", "Roofline", basis).append(el("div", { class: "columns" }, picture, table));
if (plot) {
  kerf.chart(picture, { label: "Roofline", height: 290, margin: { left: 62 } }, draw);
  picture.append(el("p", { class: "note" }, plot.basis));
} else {
  picture.append(kerf.unknown("Its place under the roofs", why_no_plot));
}
