// Boards from files, from the clipboard and from typed text. The server reads them.

import { read } from "./api.js";
import { find, isTyping, onChoice, onPress, part } from "./dom.js";
import { emptyBoard } from "./edits.js";
import { notify, report } from "./notice.js";
import { edit, state } from "./store.js";
import { digits } from "./words.js";

/** @import { Entry } from "./types.js" */

const collection = find("collection", HTMLSelectElement);
const picker = find("file", HTMLInputElement);

/** @type {Entry[]} */
let entries = [];
let mostBytes = 0;

/**
 * @param {Entry} entry
 * @param {string[]} remarks On the whole file.
 */
async function show({ board, error, notes }, remarks = []) {
  notify([error, ...notes, ...remarks].filter(Boolean).join("\n"), !board);
  if (!board) return;
  const { labels } = board.labels.length ? board : emptyBoard(board.size, board.rule);
  await edit(() => ({ ...board, labels }));
}

/** @param {File} file */
async function load(file) {
  if (file.size > mostBytes)
    throw new Error(`${file.name}: the page reads at most ${mostBytes / 2 ** 20} MiB`);
  const { boards, total } = await read(file, state.board.rule);
  // The server calls every source "file".
  const named = (/** @type {string} */ text) => text.replace(/^file(?=[,:]|$)/, () => file.name);
  entries = boards.map(({ name, board, error, notes }) => ({
    name: named(name),
    board,
    error: error && named(error),
    notes: notes.map(named),
  }));
  const options = entries.map(
    ({ name, board }, index) => new Option(board ? name : `${name} (bad)`, `${index}`),
  );
  collection.replaceChildren(...options);
  collection.hidden = entries.length < 2;
  const bad = entries.slice(1).find(({ error }) => error);
  await show(entries[0], [
    bad?.error ?? "",
    total > entries.length ? `These are the first ${digits(entries.length)} of ${digits(total)} boards.` : "",
  ]);
}

/** @param {string} text */
const asFile = (text) => new File([text], "text");

/** @param {DataTransfer | null} transfer */
function receive(transfer) {
  const text = transfer?.getData("text/plain");
  const file = transfer?.files[0] ?? (text ? asFile(text) : undefined);
  if (file) load(file).catch(report);
}

/** @param {import("./types.js").Settings} settings */
export function start(settings) {
  mostBytes = settings.max_bytes;
  onChoice("collection", (index) => show(entries[Number(index)]));
  onPress(part("read"), () => load(asFile(find("text", HTMLTextAreaElement).value)).catch(report));
  onPress(part("choose"), () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) load(picker.files[0]).catch(report);
    picker.value = "";
  });
  addEventListener("hashchange", () => (collection.hidden = true));
  addEventListener("paste", (event) => isTyping(event) || receive(event.clipboardData));
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") receive(event.dataTransfer);
    });
  }
}
