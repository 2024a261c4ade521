// The kernel's question before something is lost. Its words and its two buttons come and go together.
import type { Component } from "../component";
import { activeElement, button, html, show, write } from "../dom";
import type { Question } from "../wire";

export class QuestionBar implements Component {
  private readonly yes = button("", () => this.answer(true), "sb-grave");
  private readonly no = button("", () => this.answer(false));
  readonly element = html("div", "sb-actions", this.yes, this.no);
  private open: { question: Question; confirm: () => void; asker: Element | null } | null = null;

  constructor(private readonly redraw: () => void) {
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && this.answer(false));
  }

  get text(): string | undefined {
    return this.open?.question.text;
  }

  get aboutMove(): boolean {
    return this.open?.question.aboutMove ?? false;
  }

  /** The focus goes to the safe answer, so that a repeated Enter loses nothing. */
  ask(question: Question, confirm: () => void): void {
    this.open = { question, confirm, asker: activeElement(this.element) };
    this.redraw();
    this.no.focus({ preventScroll: true });
  }

  dismiss(): void {
    this.open = null;
  }

  draw(): void {
    show(this.element, this.open);
    write(this.yes, this.open?.question.yes ?? "");
    write(this.no, this.open?.question.no ?? "");
  }

  private answer(yes: boolean): void {
    const { open } = this;
    this.dismiss();
    this.redraw();
    if (open?.asker instanceof HTMLElement) open.asker.focus({ preventScroll: true });
    if (yes) open?.confirm();
  }
}
