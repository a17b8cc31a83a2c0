// The panel beside the picture. Whatever comes from the model is set as text, never as markup.

const LONGEST_LIST = 40;

const model = JSON.parse(byId("data").textContent);
const allNodes = model.functions.flatMap((owner) =>
  owner.nodes.map((node) => Object.assign(node, { owner, seconds: 0, kernels: [] })),
);
const places = groupBy(allNodes.filter((node) => node.place), (node) => node.place);
const totalSeconds = model.kernels.reduce((sum, kernel) => sum + kernel.seconds, 0);

const colours = new Map([["", "#fff"], ["host", "#e4e4e4"], ["unsupported", "#ff9c9c"]]);
for (const place of places.keys()) {
  // The hues leave out red, and neighbouring clusters get distant ones.
  const hue = 40 + ((colours.size * 151) % 280);
  if (!colours.has(place)) colours.set(place, `hsl(${hue} 75% 87%)`);
}

const picture = new Picture((place) => colours.get(place), pick);

const milliseconds = (seconds) => `${((1000 * seconds) / model.runs).toPrecision(3)} ms`;
const percent = (seconds) => `${((100 * seconds) / totalSeconds).toFixed(1)}%`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// A fused kernel's time is shared evenly among its nodes.
function shareOutProfile() {
  const named = groupBy(allNodes.filter((node) => node.place), (node) => node.name);
  for (const kernel of model.kernels) {
    const names = named.has(kernel.nodes) ? [kernel.nodes] : kernel.nodes.split(",");
    kernel.members = names.filter((name) => name).flatMap((name) => named.get(name) ?? []);
    for (const node of kernel.members) {
      node.seconds += kernel.seconds / kernel.members.length;
      node.kernels.push(kernel);
    }
  }
}

// A row is {cells, onClick, colour}.
function fillTable(id, rows) {
  const table = byId(id);
  table.replaceChildren();
  const more = { cells: ["", `and ${rows.length - LONGEST_LIST} more`] };
  const shown = rows.length > LONGEST_LIST ? [...rows.slice(0, LONGEST_LIST), more] : rows;
  for (const { cells, onClick, colour } of shown) {
    const row = table.insertRow();
    for (const text of cells) row.insertCell().textContent = text;
    if (colour) row.cells[0].style.borderLeft = `14px solid ${colour}`;
    if (!onClick) continue;
    row.tabIndex = 0;
    row.onclick = onClick;
    row.onkeydown = (event) => event.key === "Enter" && onClick();
  }
}

const linkTo = (node, role) => ({ cells: [role, node.name || node.op], onClick: () => goTo(node) });

function showFunction(name) {
  const index = model.functions.findIndex((candidate) => candidate.name === name);
  byId("function").selectedIndex = index;
  picture.show(model.functions[index].nodes);
}

function goTo(node) {
  if (picture.nodes !== node.owner.nodes) showFunction(node.owner.name);
  picture.centre(node);
  pick(node);
}

function pick(node) {
  const facts = (role, texts) => texts.filter((text) => text).map((text) => ({ cells: [role, text] }));
  picture.highlight(node);
  fillTable("details", [
    ...facts("name", [node.name]),
    ...facts("op", [node.op]),
    ...facts("runs in", [node.place]),
    ...facts("because", [node.reason]),
    ...facts("gives", node.results),
    ...facts("constant", node.constants),
    ...facts("kernel", node.kernels.map((kernel) => `${kernel.name}: ${milliseconds(kernel.seconds)}`)),
    ...node.callees.map((name) => ({ cells: ["calls", name], onClick: () => showFunction(name) })),
    ...node.sources.map((source) => linkTo(source, "reads")),
    ...node.readers.map((reader) => linkTo(reader, "read by")),
  ]);
}

function search() {
  const wanted = byId("search").value.toLowerCase();
  const matches = (node) => wanted && `${node.name} ${node.op}`.toLowerCase().includes(wanted);
  fillTable("matches", allNodes.filter(matches).map((node) => linkTo(node, node.op)));
}

function showPlaces() {
  const rows = [...places].map(([place, nodes]) => {
    const seconds = nodes.reduce((sum, node) => sum + node.seconds, 0);
    return {
      cells: ["\u00a0" + place, counted(nodes.length, "node"), seconds > 0 ? percent(seconds) : ""],
      colour: colours.get(place),
      onClick: () => goTo(nodes[0]),
    };
  });
  fillTable("places", rows);
}

function showProfile() {
  byId("total").textContent = model.noProfile
    ? `None: ${model.noProfile}.`
    : `${milliseconds(totalSeconds)} a run in ${counted(model.kernels.length, "kernel")}. ` +
      "The bar in a node shows its share. Interpreted clusters are not timed.";
  const rows = model.kernels.map((kernel) => {
    const rate = kernel.flops > 0 ? `, ${(kernel.flops / kernel.seconds / 1e9).toFixed(1)} GFLOP/s` : "";
    const [first] = kernel.members;
    return {
      cells: [percent(kernel.seconds), `${first?.name ?? ""} (${kernel.name}${rate})`],
      onClick: first && (() => goTo(first)),
    };
  });
  fillTable("kernels", rows);
}

document.title = byId("model").textContent = `${model.model} ${model.signature}`;
byId("summary").textContent =
  `${counted(allNodes.filter((node) => node.place).length, "node")}, once constants are folded. ` +
  "Drag or scroll to move, and hold Ctrl to zoom.";
for (const { name, nodes } of model.functions) {
  byId("function").add(new Option(`${name} (${nodes.length})`, name));
}
byId("function").hidden = model.functions.length === 1;
byId("function").onchange = () => showFunction(byId("function").value);
byId("search").oninput = search;
shareOutProfile();
showPlaces();
showProfile();
showFunction(model.functions[0].name);
