// Builds and patches elements. Text always goes in as text.

type Attributes = Record<string, string | number | boolean | null>;
type Child = Node | string;

export function set(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  set(element, typeof attributes === "string" ? { class: attributes } : attributes);
  element.append(...children);
  return element;
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Node[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  element.append(...children);
  return element;
}

export function write(element: Element, text: string): void {
  const { firstChild, lastChild } = element;
  // Editing a text node in place costs the notebook far less restyling than replacing it.
  if (!(firstChild instanceof Text && firstChild === lastChild)) element.replaceChildren(text);
  else if (firstChild.data !== text) firstChild.data = text;
}

export function show(element: Element, shown: unknown): void {
  element.toggleAttribute("hidden", !shown);
}

/** What has the focus, in the document or the shadow root that `near` is in. */
export function activeElement(near: Element): Element | null {
  return (near.getRootNode() as Document | ShadowRoot).activeElement;
}

export function holdsFocus(element: Element): boolean {
  return element.contains(activeElement(element));
}

/** The second half of a double click does nothing: by then another button may be in this place. */
export function button(label: string, act: () => void, className = ""): HTMLButtonElement {
  const element = html("button", { type: "button", class: `sb-button ${className}`.trim() }, label);
  element.addEventListener("click", (event) => {
    if (event.detail < 2 || element.classList.contains("sb-repeats")) act();
  });
  return element;
}

export function download(name: string, type: string, ...parts: string[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

const built = new WeakMap<Element, string>();

/** Rebuilds an element's children only when the data behind them has changed. */
export function fill<T>(element: Element, data: T, build: (data: T) => Child[]): void {
  const signature = JSON.stringify(data);
  if (built.get(element) === signature) return;
  built.set(element, signature);
  element.replaceChildren(...build(data));
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
