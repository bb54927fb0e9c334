// Boards from files, from the clipboard and from typed text. The server reads all but the page's own links.

import { read } from "./api.js";
import { openEntry } from "./collection.js";
import { find, isTyping, onPress, part } from "./dom.js";
import { lettered } from "./edits.js";
import { open } from "./history.js";
import { decode, hashIn } from "./link.js";
import { notify, report } from "./notice.js";
import { PUZZLE_RULE } from "./rules.js";
import { state } from "./store.js";
import { Task } from "./task.js";
import { digits } from "./words.js";

/** @import { Entry, ReadEntry } from "./types.js" */

const picker = find("file", HTMLInputElement);
const reading = new Task(report);

let mostBytes = 0;

/**
 * @param {ReadEntry} entry
 * @param {string} source The file's name. The server calls every source "file".
 * @returns {Entry}
 */
function entryOf({ name, board, pieces = [], crosses = [], error, notes }, source) {
  const named = (/** @type {string} */ text) => text.replace(/^file(?=[,:]|$)/, () => source);
  return {
    name: named(name),
    board: board && lettered(board),
    marks: { pieces, crosses },
    error: error && named(error),
    notes: notes.map(named),
  };
}

/** @param {File} file */
async function contents(file) {
  if (file.size > mostBytes) {
    throw new Error(`${file.name}: the page reads at most ${mostBytes / 2 ** 20} MiB`);
  }
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Error(`${file.name} cannot be read. If it is a folder, drop one of its files.`);
  }
}

/**
 * @param {File[]} files
 * @param {string} rule For the boards that state none.
 */
function load([file, ...others], rule = state.board.rule) {
  reading.run(async (signal) => {
    notify(`Reading ${file.name}…`);
    const { boards, total } = await read(await contents(file), rule, signal);
    const entries = boards.map((entry) => entryOf(entry, file.name));
    const [index, bad] = [entries.findIndex(({ board }) => board), entries.find(({ error }) => error)];
    if (index < 0) return notify([bad?.error, ...entries[0].notes].join("\n"), true);
    const remarks = [
      bad?.error,
      total > entries.length && `These are the first ${digits(entries.length)} of ${digits(total)} boards.`,
      others.length > 0 && `Of the ${others.length + 1} files, only ${file.name} was opened.`,
    ];
    openEntry({ opened: Date.now(), entries, index }, remarks.filter(Boolean).map(String));
  });
}

/** @param {string} text */
function loadText(text) {
  const hash = hashIn(text);
  if (hash) return reading.run(async () => open(decode(hash)));
  load([new File([text], "text")], text.includes("?starbattle/") ? PUZZLE_RULE : state.board.rule);
}

/** @param {DataTransfer | null} transfer */
function receive(transfer) {
  const text = transfer?.getData("text/plain") || transfer?.getData("text/uri-list");
  if (transfer?.files.length) load([...transfer.files]);
  else if (text) loadText(text);
}

/** @param {import("./types.js").Settings} settings */
export function start(settings) {
  mostBytes = settings.max_bytes;
  onPress(part("read"), () => loadText(find("text", HTMLTextAreaElement).value));
  onPress(part("choose"), () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) load([...picker.files]);
    picker.value = "";
  });
  addEventListener("paste", (event) => {
    if (!isTyping(event) || !event.clipboardData?.getData("text/plain")) receive(event.clipboardData);
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") receive(event.dataTransfer);
    });
  }
}
