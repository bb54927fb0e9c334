// Below the tabs: the pieces as a 0/1 matrix, and the QUBO expression.

import { upTo } from "./cells.js";
import { html, part } from "./dom.js";
import { SIGHT, on, piecesInSight, state } from "./store.js";

function showMatrix() {
  const { size, given } = state.board;
  const pieces = new Set([...given, ...piecesInSight()]);
  const entries = upTo(size ** 2).flatMap((cell) => [
    pieces.has(cell) ? html("b", {}, "1") : "0",
    cell % size ? " " : "\n",
  ]);
  part("matrix").replaceChildren(...entries);
  part("matrix").normalize();
}

/**
 * @param {string} token Of the server's expression.
 * @returns {(Node | string)[]}
 */
function typeset(token) {
  if (token.startsWith("x")) return [html("i", {}, "x"), html("sub", {}, token.slice(1))];
  if (token.startsWith("^")) return [html("sup", {}, token.slice(1))];
  return [token.replaceAll("*", "").replaceAll("-", "−")];
}

function showQubo() {
  const qubo = state.isReady ? state.survey.qubo : null;
  const absence = state.isReady
    ? "The board is too large to write it out. Save it as qubo."
    : "The board is not ready.";
  part("qubo").classList.toggle("absent", !qubo);
  part("qubo").replaceChildren(...(qubo?.split(/(x\d+|\^\d+)/).flatMap(typeset) ?? [absence]));
}

export function start() {
  on(SIGHT, showMatrix);
  on(["isReady"], showQubo);
}
