import { afterEach, vi } from "vitest";
import { closeAll } from "./widget";

// happy-dom paints nothing and captures no pointer. Pixels are tested in tests/browser.
Object.assign(HTMLCanvasElement.prototype, {
  transferControlToOffscreen: () => ({ getContext: () => null }),
});
Object.assign(HTMLElement.prototype, { setPointerCapture() {} });

afterEach(() => {
  closeAll();
  vi.useRealTimers();
});
