// Draws the search tree as it stands at a moment: its latest branches, as many as fit.

import { cellName } from "./cells.js";
import { find, svg, write } from "./dom.js";
import { lineage, stepsOf } from "./story.js";
import { state } from "./store.js";
import { counted, digits } from "./words.js";

/** @import { Branch, Story } from "./story.js" */

// In pixels.
const MARGIN = 18;
const NARROWEST = 11;
const WIDEST = 56;
/** With this much room between nodes, each is labelled with its cell. */
const ROOM_FOR_LABELS = { across: 44, down: 14 };

const tree = find("tree", SVGSVGElement);

/**
 * The nodes from `last` back to the `most`-th leaf, after their ancestors.
 * @param {Branch[]} branches
 * @param {number} last
 * @param {number} most
 */
function latest(branches, last, most) {
  let first = last;
  for (let leaves = 1; first > 0; first -= 1) {
    if (branches[first].parent !== branches[first - 1] && ++leaves > most) break;
  }
  return [...lineage(branches[first].parent).reverse(), ...branches.slice(first, last + 1)];
}

/**
 * Each leaf gets the next column, and each parent stands over the middle of its children.
 * @param {Branch[]} shown In the order of their birth.
 */
function arrange(shown) {
  const leaves = shown.filter((branch, index) => shown[index + 1]?.parent !== branch);
  const spans = new Map(leaves.map((leaf, column) => [leaf, [column, column]]));
  const columnOf = (/** @type {Branch} */ branch) =>
    (spans.get(branch) ?? []).reduce((sum, end) => sum + end / 2, 0);
  for (const branch of shown.toReversed()) {
    const { parent } = branch;
    if (parent) spans.set(parent, [columnOf(branch), spans.get(parent)?.[1] ?? columnOf(branch)]);
  }
  return { columns: leaves.length, columnOf };
}

/**
 * @param {Story} story
 * @param {number} moment
 */
export function drawTree(story, moment) {
  const [width, height] = [tree.clientWidth - 2 * MARGIN, tree.clientHeight - 2 * MARGIN];
  const last = story.branches.findLastIndex(({ born }) => born <= moment);
  const shown = latest(story.branches, last, width / NARROWEST);
  const { columns, columnOf } = arrange(shown);
  const { size, stars, given } = state.board;
  const [across, down] = [
    Math.min(WIDEST, width / columns),
    height / Math.max(1, size * stars - given.length),
  ];
  const x = (/** @type {Branch} */ branch) =>
    MARGIN + width / 2 + (columnOf(branch) - (columns - 1) / 2) * across;
  const y = (/** @type {Branch} */ branch) => MARGIN + branch.depth * down;
  const edge = (/** @type {Branch} */ to) =>
    to.parent ? `M${x(to.parent)} ${y(to.parent)}L${x(to)} ${y(to)}` : "";
  const path = story.path(moment);
  const node = (/** @type {Branch} */ branch) => {
    const ending = stepsOf(branch, moment).find(({ event }) => ["dead-end", "solved"].includes(event));
    const kind = ending?.event ?? (path.includes(branch) ? "current" : "");
    const r = Math.min(4.5, across / 3.2, down / 2.6);
    return svg("circle", { class: kind, cx: x(branch), cy: y(branch), r, "data-moment": branch.born });
  };
  const label = (/** @type {Branch} */ at) =>
    svg("text", { x: x(at) + 9, y: y(at) }, cellName(at.cell, size));
  const hasRoom = across >= ROOM_FOR_LABELS.across && down >= ROOM_FOR_LABELS.down;
  tree.replaceChildren(
    svg("path", { d: shown.map(edge).join("") }),
    svg("path", { d: path.map(edge).join(""), class: "current" }),
    ...shown.map(node),
    ...(hasRoom ? shown.slice(1).map(label) : []),
  );
  tree.ariaLabel = `The search tree: ${counted(last, "placement")} so far, now at depth ${path.length - 1}`;
  const hidden = last + 1 - shown.length;
  write("tree-rest", hidden ? `${digits(hidden)} earlier nodes are out of sight` : "");
}
