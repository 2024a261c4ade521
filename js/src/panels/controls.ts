// Buttons that show a value from the state, and panels that stay folded away until asked for.

import { type Component, drawAll, group, nodeOf, when } from "../component";
import { button, capitalised, fill, html, set, show, write } from "../dom";

export function toggle(label: string, on: () => unknown, change: (on: boolean) => void): Component {
  const element = button(label, () => change(!on()), "sb-toggle");
  return { element, draw: () => set(element, { "aria-pressed": Boolean(on()) }) };
}

interface ChoiceOptions {
  options(): string[];
  chosen(): string | null | undefined;
  choose(value: string): void;
  nameOf?(value: string): string;
  className?: string;
}

export function choice(
  label: string,
  { options, chosen, choose, nameOf = capitalised, className = "" }: ChoiceOptions,
): Component {
  const element = html("div", { class: `sb-choice ${className}`, role: "group", "aria-label": label });
  return {
    element,
    draw() {
      const named = options().map((value) => [value, nameOf(value)] as const);
      fill(element, named, () => named.map(([value, name]) => button(name, () => choose(value))));
      set(element, { "data-count": named.length });
      named.forEach(([value], index) => {
        const option = element.children[index];
        if (option) set(option, { "aria-pressed": value === chosen() });
      });
    },
  };
}

const MAP_NAMES: Record<string, string> = { hard: "Hard's", bot: "Bot's", forecast: "All ships" };

export function heatmapChoice(
  state: () => { heatmap: string | null; heatmaps: string[] },
  choose: (value: string) => void,
): Component {
  const maps = choice("Which heatmap", {
    options: () => state().heatmaps,
    chosen: () => state().heatmap,
    choose,
    nameOf: (value) => MAP_NAMES[value] ?? capitalised(value),
    className: "sb-options",
  });
  return when(() => state().heatmap && state().heatmaps.length > 1, labelled("Map", maps));
}

export function labelled(label: string, ...parts: Component[]): Component {
  return group(html("div", "sb-labelled", html("strong", {}, label)), parts);
}

/** An element that shows these words, and is hidden while there are none. */
export function text(element: HTMLElement, words: () => string | null | undefined): Component {
  return {
    element,
    draw() {
      show(element, words());
      write(element, words() ?? "");
    },
  };
}

/** It opens over the boards, so nothing moves. */
export class Sheet implements Component {
  readonly element: HTMLElement;
  readonly opener: HTMLButtonElement;
  onOpen?: () => void;
  private readonly body: HTMLElement;

  constructor(
    label: string,
    private readonly content: (Component | Node)[],
  ) {
    this.body = html(
      "div",
      { class: "sb-sheet sb-scrolls", role: "group", "aria-label": label, tabindex: 0 },
      ...content.map(nodeOf),
    );
    this.opener = button(label, () => this.toggle(), "sb-quiet");
    this.element = html("div", "sb-fold", this.opener, this.body);
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && this.close());
    this.element.addEventListener("focusout", (event) => {
      if (event.relatedTarget && !this.element.contains(event.relatedTarget as Node)) this.show(false);
    });
    this.show(false);
  }

  /** What is folded away is drawn when it opens, which saves work at every move. */
  draw(): void {
    if (!this.body.hidden) drawAll(this.content);
  }

  open(): void {
    this.opener.focus({ preventScroll: true });
    this.show(true);
  }

  close(): void {
    this.opener.focus({ preventScroll: true });
    this.show(false);
  }

  private toggle(): void {
    if (this.body.hidden) {
      this.open();
      this.onOpen?.();
    } else this.close();
  }

  private show(shown: boolean): void {
    show(this.body, shown);
    set(this.opener, { "aria-expanded": shown });
    this.draw();
  }
}

export function field(label: string, ...parts: (Component | Node | string)[]): Component {
  const withHints = parts.map((part) => (typeof part === "string" ? html("p", {}, part) : part));
  return group(html("div", "sb-field", html("strong", {}, label)), withHints);
}

/** A name that is sent on Enter or by its button. What is being typed is never overwritten. */
export function nameEntry(
  action: string,
  name: () => string,
  send: (name: string, onRefusal: () => void) => void,
): Component {
  const label = "Your name";
  const input = html("input", {
    "aria-label": label,
    placeholder: label,
    maxlength: 30,
    autocomplete: "nickname",
  });
  let shown: string | null = null;
  const submit = (): void =>
    send(input.value, () => {
      input.value = name();
    });
  input.addEventListener("keydown", (event) => event.key === "Enter" && submit());
  return {
    element: html("div", "sb-group", input, button(action, submit)),
    draw() {
      if (name() !== shown) input.value = shown = name();
    },
  };
}
