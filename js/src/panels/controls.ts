// Buttons that show a value from the kernel, and panels that stay folded away until asked for.

import { button, capitalised, fill, html, set, show } from "../dom";

export class Toggle {
  readonly element: HTMLButtonElement;
  private on = false;

  constructor(label: string, change: (on: boolean) => void) {
    this.element = button(label, () => change(!this.on), "sb-toggle");
  }

  draw(on: boolean): void {
    this.on = on;
    set(this.element, { "aria-pressed": on });
  }
}

export class Choice {
  readonly element: HTMLElement;

  constructor(
    label: string,
    private readonly change: (value: string) => void,
    private readonly nameOf: (value: string) => string = capitalised,
  ) {
    this.element = html("div", { class: "sb-choice", role: "group", "aria-label": label });
  }

  draw(options: string[], chosen: string | null): void {
    fill(this.element, options, () =>
      options.map((value) => button(this.nameOf(value), () => this.change(value))),
    );
    options.forEach((value, index) => {
      const option = this.element.children[index];
      if (option) set(option, { "aria-pressed": value === chosen });
    });
  }
}

/** It opens over the boards, so nothing moves. */
export class Sheet {
  readonly element: HTMLElement;
  readonly opener: HTMLButtonElement;
  onOpen?: () => void;
  private readonly body: HTMLElement;

  constructor(label: string, ...content: Node[]) {
    this.body = html(
      "div",
      { class: "sb-sheet sb-scrolls", role: "group", "aria-label": label, tabindex: 0 },
      ...content,
    );
    this.opener = button(label, () => this.open(this.body.hasAttribute("hidden")), "sb-quiet");
    this.element = html("div", "sb-fold", this.opener, this.body);
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      this.opener.focus();
      this.open(false);
    });
    this.element.addEventListener("focusout", (event) => {
      if (event.relatedTarget && !this.element.contains(event.relatedTarget as Node)) this.open(false);
    });
    this.open(false);
  }

  open(open: boolean): void {
    if (open) this.onOpen?.();
    show(this.body, open);
    set(this.opener, { "aria-expanded": open });
  }
}

export function field(label: string, control: Node, hint: string): HTMLElement {
  return html("div", "sb-field", html("strong", {}, label), control, html("p", {}, hint));
}

const MAP_NAMES: Record<string, string> = { hard: "Hard's", bot: "Bot's" };

export function heatmapChoice(change: (value: string) => void): Choice {
  const choice = new Choice("Which heatmap", change, (value) => MAP_NAMES[value] ?? capitalised(value));
  choice.element.classList.add("sb-maps");
  return choice;
}

/** A line of text that is sent on Enter or by its button. What is being typed is never overwritten. */
export class TextEntry {
  readonly element: HTMLElement;
  readonly input: HTMLInputElement;
  private shown: string | null = null;

  constructor(label: string, action: string, send: (text: string) => void) {
    this.input = html("input", {
      "aria-label": label,
      placeholder: label,
      maxlength: 30,
      autocomplete: "nickname",
    });
    this.input.addEventListener("keydown", (event) => event.key === "Enter" && send(this.input.value));
    this.element = html(
      "div",
      "sb-group",
      this.input,
      button(action, () => send(this.input.value)),
    );
  }

  draw(text: string): void {
    if (text !== this.shown) this.input.value = this.shown = text;
  }
}
