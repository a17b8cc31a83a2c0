// Places a function's nodes in rows, with every edge leading down. The time is near-linear.
"use strict";

const BOX = { width: 176, height: 50 };
const PITCH = { x: 200, y: 76 };
// Where branches join, they move toward the middle, or a long model would drift sideways.
const CENTRING = 0.8;

// A node goes just below its lowest input. One without inputs then sinks to its first reader.
function assignRows(nodes) {
  for (const node of nodes) {
    node.readers = [];
    node.sources = [...new Set(node.inputs)].map((index) => nodes[index]);
    node.row = node.sources.reduce((row, source) => Math.max(row, source.row + 1), 0);
    for (const source of node.sources) source.readers.push(node);
  }
  const rows = [];
  for (const node of nodes) {
    if (node.sources.length === 0 && node.readers.length > 0) {
      node.row = node.readers.reduce((row, reader) => Math.min(row, reader.row - 1), Infinity);
    }
    (rows[node.row] ??= []).push(node);
  }
  return rows;
}

// Puts a row's nodes as near to their neighbours' mean as they can be without overlapping.
function placeRow(row, neighboursOf) {
  for (const node of row) {
    const neighbours = neighboursOf(node);
    const sum = neighbours.reduce((total, neighbour) => total + neighbour.x, 0);
    node.wish = neighbours.length > 0 ? sum / neighbours.length : (node.x ?? 0);
    if (neighbours.length > 1) node.wish *= CENTRING;
  }
  row.sort((a, b) => a.wish - b.wish);

  // Each block is a run of nodes side by side, which starts at sum / count.
  const blocks = [];
  const start = (block) => block.sum / block.count;
  for (const node of row) {
    let block = { sum: node.wish, count: 1 };
    while (blocks.length > 0 && start(blocks.at(-1)) + blocks.at(-1).count * PITCH.x > start(block)) {
      const left = blocks.pop();
      block = {
        sum: left.sum + block.sum - left.count * PITCH.x * block.count,
        count: left.count + block.count,
      };
    }
    blocks.push(block);
  }
  let next = 0;
  for (const block of blocks) {
    for (let i = 0; i < block.count; ++i) row[next++].x = Math.round(start(block) + i * PITCH.x);
  }
}

// Gives each node the x and y of its centre. Returns the rows, each from left to right.
function layOut(nodes) {
  const rows = assignRows(nodes);
  const sourcesOf = (node) => node.sources;
  rows.forEach((row) => placeRow(row, sourcesOf));
  [...rows].reverse().forEach((row) => placeRow(row, (node) => node.readers));
  rows.forEach((row) => placeRow(row, sourcesOf));
  for (const node of nodes) node.y = node.row * PITCH.y;
  return rows;
}
