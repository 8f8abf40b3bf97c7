// Where the time goes: by cause and by part of the code, exposed against hidden.

const { el, format, data } = kerf;
const { time, terms } = data;
const isExposureKnown = time.issuing_pct !== null;
const hatch = time.estimated ? "estimated" : "";

function stack(title, parts) {
  const pieces = parts.map(({ cause, pct, label }) =>
    kerf.tooltip(kerf.bar(pct / 100, kerf.causes[cause].colour, hatch), [
      `${format.percent(pct)} ${label ?? kerf.causes[cause].name}`,
      label ? null : kerf.causes[cause].meaning,
    ]),
  );
  return [el("span", {}, title), el("div", {}, pieces)];
}

function stacks() {
  const rank = ({ cause }) => kerf.families.indexOf(kerf.causes[cause].family);
  const causes = [...time.causes].sort((a, b) => rank(a) - rank(b));
  const exposed = causes
    .map(({ cause, exposed_pct }) => ({ cause, pct: exposed_pct }))
    .filter(({ pct }) => pct > 0);
  const issuing = { cause: 0, pct: time.issuing_pct, label: `in which some ${terms.wave} issues` };
  return el(
    "div",
    { class: "stacks" },
    stack(`A ${terms.wave}'s life`, causes),
    isExposureKnown && stack(`A ${terms.simd}'s time`, [issuing, ...exposed]),
  );
}

// The exposed bar lies on the whole one, so what still shows of that was hidden.
function shareTable(heading, entries, label, remark) {
  const most = Math.max(1, ...entries.flatMap(({ pct, exposed_pct }) => [pct, exposed_pct ?? 0]));
  const cells = (entry) => {
    const { colour } = kerf.causes[entry.cause];
    // Executing is no wait, so it is neither exposed nor hidden.
    const canHide = isExposureKnown && (entry.cause !== 0 || "name" in entry);
    const track = el(
      "div",
      { class: "track" },
      kerf.bar(entry.pct / most, colour, canHide ? "hidden" : hatch),
      canHide && kerf.bar(entry.exposed_pct / most, colour),
    );
    const exposed = isExposureKnown ? [canHide ? format.percent(entry.exposed_pct) : ""] : [];
    return [
      label(entry),
      track,
      ...exposed,
      format.percent(entry.pct),
      el("span", { class: "quiet" }, remark(entry)),
    ];
  };
  const header = [heading, "", ...(isExposureKnown ? [">exposed"] : []), `>${terms.wave} life`, ""];
  const table = kerf.table(header, entries.map(cells));
  table.classList.add("shares");
  return table;
}

const note = isExposureKnown
  ? `A wait is hidden (pale) while another ${terms.wave} of the ${terms.simd} issues. The rest is exposed (solid): a share of the ${terms.simd}'s time with nothing to issue. In a part of the code, the pale also has the ${terms.wave}'s own executing.`
  : `${time.basis} How much of it other ${terms.wave}s hide is unknown: that takes the events of each ${terms.wave}.`;
const used = new Set(time.causes.map(({ cause }) => kerf.causes[cause].family));
const card = kerf.section("cycles", "Where the cycles go", note, "Cycles");
card.append(
  stacks(),
  kerf.legend(kerf.families.filter((family) => used.has(family))),
  shareTable(
    "cause",
    time.causes.filter(({ pct, exposed_pct }) => Math.max(pct, exposed_pct) >= 0.05),
    ({ cause }) => kerf.causes[cause].name,
    ({ cause }) => kerf.causes[cause].meaning,
  ),
);
if (time.regions.length > 1) {
  const turns = ({ turns }) => (turns > 0 ? `; ${format.number(turns)} times a ${terms.wave}` : "");
  card.append(
    shareTable(
      "part of the code",
      time.regions,
      ({ name, line }) => kerf.placeLink({ line }, name),
      (region) => `mainly ${kerf.causes[region.cause].meaning}${turns(region)}`,
    ),
  );
}
