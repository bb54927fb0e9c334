// Play or Edit, the tools of each, the brushes, and Undo.

import { UNPAINTED, isDark, paint, regionColours, upTo } from "./cells.js";
import { check, enable, html, isTyping, onChoice, onPress, part, write } from "./dom.js";
import { NO_MARKS } from "./edits.js";
import { edit, redo, undo } from "./history.js";
import { hasGroups, pieceOf } from "./rules.js";
import { isPlaying, on, set, state } from "./store.js";

/** What the brushes were last made for. Making them again would take the focus away. */
let madeFor = "";

function makeBrushes() {
  const { size, labels } = state.board;
  const colours = regionColours(state.board, state.palette);
  if (madeFor === JSON.stringify([labels, colours])) return;
  madeFor = JSON.stringify([labels, colours]);
  if (state.brush > size) set({ brush: 1 });
  const brushes = [...upTo(size), 0].map((region) => {
    const swatch = html("span", {}, labels[region - 1] ?? "Erase");
    const colour = colours[region - 1] ?? UNPAINTED;
    Object.assign(swatch.style, { background: paint(colour), color: isDark(colour) ? "#fff" : "#000" });
    return html("label", {}, html("input", { type: "radio", name: "brush", value: region }), swatch);
  });
  part("brushes").replaceChildren(...brushes);
  check("brushes", String(state.brush));
}

function help() {
  const { board, tool } = state;
  const piece = pieceOf(board);
  if (tool === "paint" && !hasGroups(board.rule))
    return "Kings have no regions. Choose another rule to paint.";
  return {
    piece: `Click to place a ${piece}, and again to remove it.`,
    cross: "Click or drag to cross out cells. So does a right click.",
    given: `Click to make a ${piece} part of the puzzle, or to remove it.`,
    block: "Click or drag to block cells, and again to open them.",
    paint: "Choose a region, then drag over the board. Every cell needs one.",
  }[tool];
}

function show() {
  const { board, marks, tool } = state;
  check("mode", isPlaying() ? "piece" : "given");
  check(isPlaying() ? "play-tool" : "edit-tool", tool);
  for (const id of ["play-tool", "hint", "hinting"]) part(id).hidden = !isPlaying();
  part("edit-tool").hidden = isPlaying();
  part("painting").hidden = tool !== "paint" || !hasGroups(board.rule);
  write("help", help() ?? "");
  const clearable = isPlaying() ? [marks.pieces, marks.crosses] : [board.given, board.blocked];
  enable(part("clear"), clearable.flat().length > 0);
  enable(part("unpaint"), board.regions.length > 0);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || isTyping(event) || !["y", "z"].includes(key)) return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? redo : undo)();
}

export function start() {
  on(["board"], makeBrushes);
  on(["board", "marks", "tool"], show);
  on(["past", "board"], () => {
    enable(part("undo"), state.past.length > 0);
    enable(part("redo"), state.future.length > 0);
  });
  for (const id of ["mode", "play-tool", "edit-tool"]) onChoice(id, (tool) => set({ tool }));
  // Whoever chooses a mode wants to see its pieces, and not a solution or a hint.
  onChoice("mode", () => set({ overlay: {} }));
  onChoice("brushes", (brush) => set({ brush: Number(brush) }));
  onPress(part("clear"), () =>
    edit(isPlaying() ? { marks: NO_MARKS } : { board: { ...state.board, given: [], blocked: [] } }),
  );
  for (const id of ["unpaint", "drop-regions"]) {
    onPress(part(id), () => edit({ board: { ...state.board, regions: [] } }));
  }
  onPress(part("undo"), undo);
  onPress(part("redo"), redo);
  addEventListener("keydown", press);
}
