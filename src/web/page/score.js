// How the game stands: the pieces placed, the first conflict, and the win.

import { cellName } from "./cells.js";
import { part, write } from "./dom.js";
import { pieceOf } from "./rules.js";
import { SIGHT, on, showsMarks, state } from "./store.js";
import { counted, whyAttacked } from "./words.js";

function show() {
  const { board, marks, survey, isWon } = state;
  const wanted = counted(board.size * board.stars, pieceOf(board));
  const clash = survey.play.attacked.findLast(({ cell }) => marks.pieces.includes(cell));
  part("game").hidden = !showsMarks();
  part("frame").classList.toggle("won", isWon && showsMarks());
  write("score", `${board.given.length + marks.pieces.length} of ${wanted}`);
  write("clash", clash ? `${cellName(clash.cell, board.size)}: ${whyAttacked(clash, board)}` : "");
  write("win", isWon ? "You solved it!" : "");
}

export function start() {
  on([...SIGHT, "survey"], show);
}
