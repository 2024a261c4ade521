// A whole page on a real widget. Things are found as a screen reader would find them: by role and name.
// Each action returns once the kernel has answered, so no test waits or polls.
import { show } from "../../src/index";
import { ask, type Request } from "./kernel";
import { FakeModel } from "./model";

export const [OWN, ENEMY] = ["Your fleet", "Enemy waters"];

const closers: (() => void)[] = [];

export function closeAll(): void {
  for (const close of closers.splice(0)) close();
}

/** Runs Python that makes the widget `w`, and shows it. */
export async function open(code: string): Promise<Widget> {
  const model = new FakeModel((await ask({ fresh: true, run: code })).state);
  const el = document.body.appendChild(document.createElement("div"));
  closers.push(show(model, el), () => el.remove());
  const widget = new Widget(model, el);
  await widget.settle();
  return widget;
}

function visibleText(node: Node): string {
  if (node instanceof Element && node.hasAttribute("hidden")) return "";
  return node instanceof Text ? node.data : [...node.childNodes].map(visibleText).join("");
}

export class Widget {
  private delivered = 0;

  constructor(
    readonly model: FakeModel,
    readonly root: HTMLElement,
  ) {}

  get status(): string {
    return visibleText(this.one("[role=status]"));
  }

  get text(): string {
    return visibleText(this.root);
  }

  all(selector: string): HTMLElement[] {
    return [...this.root.querySelectorAll<HTMLElement>(selector)].filter((each) => !each.closest("[hidden]"));
  }

  one(selector: string): HTMLElement {
    return only(this.all(selector), selector);
  }

  buttons(name: string): HTMLElement[] {
    return this.all("button").filter(
      (each) => (each.getAttribute("aria-label") ?? each.textContent) === name,
    );
  }

  button(name: string): HTMLElement {
    return only(this.buttons(name), name);
  }

  isOn(name: string): boolean {
    return this.button(name).getAttribute("aria-pressed") === "true";
  }

  square(board: string, square: string): HTMLElement {
    return this.one(`[role=grid][aria-label="${board}"] [aria-label^="${square},"]`);
  }

  label(board: string, square: string): string {
    return this.square(board, square).getAttribute("aria-label") ?? "";
  }

  /** The squares whose names hold these words. */
  named(board: string, words: string): string[] {
    return this.all(`[role=grid][aria-label="${board}"] [role=gridcell]`)
      .map((cell) => cell.getAttribute("aria-label") ?? "")
      .flatMap((label) => (label.includes(words) ? label.split(",", 1) : []));
  }

  async click(element: Element, detail = 1): Promise<void> {
    element.dispatchEvent(new MouseEvent("click", { bubbles: true, detail }));
    await this.settle();
  }

  async press(...names: string[]): Promise<void> {
    for (const name of names) await this.click(this.button(name));
  }

  async tap(board: string, squares: string): Promise<void> {
    for (const square of squares.split(" ")) await this.click(this.square(board, square));
  }

  point(board: string, square: string): void {
    this.square(board, square).dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
  }

  async keys(...keys: string[]): Promise<void> {
    for (const key of keys) {
      const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
      const target = document.activeElement as HTMLElement;
      if (target.dispatchEvent(event) && key === "Enter" && target.matches("button")) target.click();
      await this.settle();
    }
  }

  field(name: string): HTMLInputElement {
    return this.one(`[aria-label="${name}"]`) as HTMLInputElement;
  }

  /** Types the words and presses Enter. */
  async type(name: string, words: string): Promise<void> {
    this.field(name).focus();
    this.field(name).value = words;
    await this.keys("Enter");
  }

  async slide(by: number): Promise<void> {
    const slider = this.field("Move");
    slider.value = String(Number(slider.value) + by);
    slider.dispatchEvent(new Event("input"));
    await this.settle();
  }

  async run(code: string): Promise<void> {
    await this.request({ run: code });
  }

  value<T>(expression: string): Promise<T> {
    return this.request({ value: expression }) as Promise<T>;
  }

  /** Delivers what the page has sent, and whatever the answers make it send. */
  async settle(): Promise<void> {
    while (this.delivered < this.model.sent.length)
      await this.request({ command: this.model.sent[this.delivered++] });
  }

  private async request(request: Request): Promise<unknown> {
    const { state, reply, value } = await ask(request);
    this.model.publish(state);
    if (reply) this.model.emit("msg:custom", reply);
    return value;
  }
}

function only(found: HTMLElement[], what: string): HTMLElement {
  if (found.length !== 1 || !found[0]) throw new Error(`${found.length} elements on show are ${what}`);
  return found[0];
}
