// Finds and makes elements.

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/**
 * Returns an element that the page is known to have.
 * @param {string} selector
 * @param {ParentNode} parent
 */
export function one(selector, parent = document) {
  const found = parent.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return found;
}

/**
 * @param {string} selector
 * @param {ParentNode} parent
 */
export function all(selector, parent = document) {
  return [...parent.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * Returns the element, or the nearest one around it, that fits the selector.
 * @param {EventTarget | null} inner
 * @param {string} selector
 */
export function around(inner, selector) {
  const found = inner instanceof Element ? inner.closest(selector) : null;
  return found instanceof HTMLElement ? found : null;
}

/**
 * Returns a form's control. One that the form lacks is stood in for by an empty one.
 * @param {HTMLElement} form
 * @param {string} name
 * @returns {HTMLInputElement}
 */
export function control(form, name) {
  return form.querySelector(`[name="${name}"]`) ?? document.createElement("input");
}

/**
 * @param {unknown} element
 * @returns {element is Field}
 */
export function isTextField(element) {
  if (element instanceof HTMLInputElement) return !["checkbox", "file"].includes(element.type);
  return element instanceof HTMLTextAreaElement;
}

/**
 * Returns the fields that hold something which was typed and is not yet saved.
 * @param {ParentNode} parent
 */
export function unsavedFields(parent) {
  const fields = all("[data-seen], .group input, form textarea", parent).filter(isTextField);
  return fields.filter((field) => field.value !== field.defaultValue);
}

/**
 * Handles an event on every element that fits the selector, including those that are added later.
 * @template {keyof DocumentEventMap} Type
 * @param {Type} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[Type]) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = around(event.target, selector);
    if (element) handle(element, event);
  });
}

/**
 * @param {string} tag
 * @param {string} text
 */
export function make(tag, text = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}
