// Counts down between the kernel's readings of the clock. The kernel alone decides when time is up.
import { html, show, write } from "../dom";

interface Reading {
  seconds: number;
  running: boolean;
}

const HURRY_SECONDS = 10;

export class Countdown {
  readonly element = html("span", { class: "sb-clock", role: "timer", "aria-label": "Time left" });
  private reading: Reading | null = null;
  private readAt = 0;
  private timer: number | undefined;

  draw(reading: Reading | null): void {
    if (reading !== this.reading) [this.reading, this.readAt] = [reading, performance.now()];
    window.clearTimeout(this.timer);
    show(this.element, reading);
    if (!reading) return;
    const left = Math.max(
      reading.seconds - (reading.running ? (performance.now() - this.readAt) / 1000 : 0),
      0,
    );
    write(this.element, reading.running ? `${Math.ceil(left)} s` : "Paused");
    this.element.classList.toggle("sb-hurry", reading.running && left <= HURRY_SECONDS);
    if (reading.running && left) this.timer = window.setTimeout(() => this.draw(reading), 200);
  }
}
