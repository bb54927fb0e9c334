// Finds and makes elements. Text only ever goes in as text.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${kind.name} called ${id}`);
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Leaves equal text alone, so that a screen reader does not repeat it.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/**
 * Unlike `disabled`, this does not take the keyboard's focus away.
 * @param {Element} button
 * @param {boolean} isEnabled
 */
export function enable(button, isEnabled) {
  button.ariaDisabled = String(!isEnabled);
}

/**
 * @param {Element} button
 * @param {() => unknown} action
 */
export function onPress(button, action) {
  button.addEventListener("click", () => button.ariaDisabled === "true" || action());
}

/**
 * Listens to a select, or to a group of radio buttons.
 * @param {string} id
 * @param {(value: string) => unknown} action
 */
export function onChoice(id, action) {
  part(id).addEventListener("change", (event) =>
    action(/** @type {HTMLInputElement} */ (event.target).value),
  );
}

/**
 * Chooses one of a group of radio buttons.
 * @param {string} id
 * @param {string} value
 */
export function check(id, value) {
  for (const input of part(id).querySelectorAll("input")) input.checked = input.value === value;
}

/**
 * Whether an event belongs to the field in which the user types.
 * @param {Event} event
 */
export const isTyping = (event) => event.target instanceof HTMLTextAreaElement;
