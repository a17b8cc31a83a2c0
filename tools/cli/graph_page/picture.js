// Draws a function, and lets the reader pan, zoom and pick a node. Shapes are a few long paths, and
// only the labels in view exist, so that the page stays quick however many nodes there are.

const SCALE = { least: 0.0005, legible: 0.4, most: 3 };
const LABEL_LENGTH = 25;

const byId = (id) => document.getElementById(id);

function svgElement(tag, attributes) {
  const element = document.createElementNS(byId("picture").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function rectangle(node, top, width, height) {
  return `M${node.x - BOX.width / 2} ${node.y + top}h${width}v${height}h${-width}z`;
}

const boxPath = (node) => rectangle(node, -BOX.height / 2, BOX.width, BOX.height);

// An edge that skips rows bows out, so that it does not hide behind them.
function edgePath(from, to) {
  const top = from.y + BOX.height / 2;
  const bottom = to.y - BOX.height / 2;
  const skipped = to.row - from.row - 1;
  const isStraight = skipped === 0 || Math.abs(to.x - from.x) > BOX.width;
  const bow = isStraight ? 0 : BOX.width + Math.min(skipped, 40) * 4;
  const bend = isStraight ? (bottom - top) / 2 : (PITCH.y - BOX.height) / 2;
  return `M${from.x} ${top}C${from.x + bow} ${top + bend} ${to.x + bow} ${bottom - bend} ${to.x} ${bottom}`;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

class Picture {
  // `view` is the point of the graph that is in the middle, and the pixels to a unit.
  view = { x: 0, y: 0, scale: 1 };
  rows = [];

  constructor(colourOf, onPick) {
    this.colourOf = colourOf;
    const svg = byId("picture");
    let travelled = 0;
    svg.onpointerdown = () => (travelled = 0);
    svg.onpointermove = (event) => {
      if (event.buttons !== 1) return;
      travelled += Math.abs(event.movementX) + Math.abs(event.movementY);
      this.pan(-event.movementX, -event.movementY);
    };
    svg.onclick = (event) => {
      const node = travelled < 4 && this.nodeAt(this.pointOf(event));
      if (node) onPick(node);
    };
    svg.onwheel = (event) => {
      event.preventDefault();
      if (event.ctrlKey) this.zoom(Math.exp(-event.deltaY / 300), this.pointOf(event));
      else this.pan(event.deltaX, event.deltaY);
    };
    byId("zoom-in").onclick = () => this.zoom(1.5, this.view);
    byId("zoom-out").onclick = () => this.zoom(1 / 1.5, this.view);
    byId("fit").onclick = () => this.fit();
    window.onresize = () => this.refresh();
  }

  show(nodes) {
    this.nodes = nodes;
    this.rows = layOut(nodes);
    const edges = nodes.flatMap((node) => node.sources.map((source) => edgePath(source, node)));
    byId("edges").setAttribute("d", edges.join(""));
    byId("boxes").replaceChildren();
    for (const [fill, group] of groupBy(nodes, (node) => this.colourOf(node.place))) {
      byId("boxes").append(svgElement("path", { fill, d: group.map(boxPath).join("") }));
    }
    const slowest = nodes.reduce((most, node) => Math.max(most, node.seconds), 0);
    const bar = (node) => rectangle(node, BOX.height / 2 - 4, (BOX.width * node.seconds) / slowest, 4);
    byId("heat").setAttribute("d", nodes.filter((node) => node.seconds > 0).map(bar).join(""));
    byId("selection").setAttribute("d", "");

    const first = this.rows[0]?.[this.rows[0].length >> 1];
    this.view = { x: first?.x ?? 0, y: this.frame().height / 2 - PITCH.y, scale: 1 };
    this.refresh();
  }

  highlight(node) {
    const above = node.sources.map((source) => edgePath(source, node));
    const below = node.readers.map((reader) => edgePath(node, reader));
    byId("selection").setAttribute("d", [boxPath(node), ...above, ...below].join(""));
  }

  centre(node) {
    this.view = { x: node.x, y: node.y, scale: Math.max(this.view.scale, 1) };
    this.refresh();
  }

  fit() {
    const left = this.nodes.reduce((x, node) => Math.min(x, node.x), Infinity) - PITCH.x;
    const right = this.nodes.reduce((x, node) => Math.max(x, node.x), -Infinity) + PITCH.x;
    const height = (this.rows.length + 1) * PITCH.y;
    const scale = Math.min(this.frame().width / (right - left), this.frame().height / height, 1);
    this.view = { x: (left + right) / 2, y: height / 2 - PITCH.y, scale };
    this.refresh();
  }

  pan(right, down) {
    this.view.x += right / this.view.scale;
    this.view.y += down / this.view.scale;
    this.refresh();
  }

  // The graph's point `fixed` stays where it is on the screen.
  zoom(factor, fixed) {
    const { x, y, scale } = this.view;
    const ratio = Math.min(Math.max(scale * factor, SCALE.least), SCALE.most) / scale;
    this.view = {
      x: fixed.x + (x - fixed.x) / ratio,
      y: fixed.y + (y - fixed.y) / ratio,
      scale: scale * ratio,
    };
    this.refresh();
  }

  frame() {
    return byId("picture").getBoundingClientRect();
  }

  pointOf(event) {
    const { left, top, width, height } = this.frame();
    return {
      x: this.view.x + (event.clientX - left - width / 2) / this.view.scale,
      y: this.view.y + (event.clientY - top - height / 2) / this.view.scale,
    };
  }

  nodeAt({ x, y }) {
    return this.rows[Math.round(y / PITCH.y)]?.find((node) => Math.abs(node.x - x) < BOX.width / 2);
  }

  refresh() {
    const { width, height } = this.frame();
    const { x, y, scale } = this.view;
    const transform = `translate(${width / 2} ${height / 2}) scale(${scale}) translate(${-x} ${-y})`;
    byId("world").setAttribute("transform", transform);
    byId("labels").replaceChildren();
    if (scale < SCALE.legible) return;

    const reach = { x: width / 2 / scale + PITCH.x, y: height / 2 / scale + PITCH.y };
    const rowAt = (level) => Math.max(Math.ceil(level / PITCH.y), 0);
    for (const node of this.rows.slice(rowAt(y - reach.y), rowAt(y + reach.y)).flat()) {
      if (Math.abs(node.x - x) < reach.x) this.label(node);
    }
  }

  label(node) {
    [node.op, node.name, node.results.join(" ")].forEach((text, line) => {
      const y = node.y - 11 + 14 * line;
      const element = svgElement("text", { x: node.x, y, class: line === 0 ? "op" : "" });
      element.textContent = text.length > LABEL_LENGTH ? "\u2026" + text.slice(1 - LABEL_LENGTH) : text;
      byId("labels").append(element);
    });
  }
}
