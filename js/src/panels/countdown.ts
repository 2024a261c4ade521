// Counts down between the kernel's readings of the clock. The kernel alone decides when time is up.
import type { Component } from "../component";
import { html, show, write } from "../dom";
import type { Page } from "../page";
import type { ClockState, GameSnapshot } from "../wire";

const HURRY_SECONDS = 10;

export class Countdown implements Component {
  readonly element = html("span", { class: "sb-clock", role: "timer", "aria-label": "Time left" });
  private reading: ClockState | null = null;
  private readAt = 0;
  private timer: number | undefined;

  constructor(private readonly page: Page<GameSnapshot>) {}

  draw(): void {
    const reading = this.page.state.match.clock;
    if (reading !== this.reading) [this.reading, this.readAt] = [reading, performance.now()];
    window.clearTimeout(this.timer);
    show(this.element, reading);
    if (!reading) return;
    const { running } = reading; // The kernel's clock runs on while this page is cut off.
    const left = Math.max(reading.seconds - (performance.now() - this.readAt) / 1000, 0);
    write(this.element, running ? `${Math.ceil(left)} s` : "Paused");
    this.element.classList.toggle("sb-hurry", running && left <= HURRY_SECONDS);
    if (running && left) this.timer = window.setTimeout(() => this.draw(), 200);
  }
}
