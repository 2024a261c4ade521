// Small helpers for reading what the kernel sends.
import type { Pending, Snapshot } from "./wire";

export interface Size {
  rows: number;
  cols: number;
}

export type Side = "own" | "enemy";

/** Whether the kernel is Pyodide, the Python that runs inside this browser. */
export function inBrowser(state: Snapshot): boolean {
  return "inBrowser" in state;
}

export function isPending(value: object | null): value is Pending {
  return value !== null && "pending" in value;
}

/** The value, unless it is still being worked out. */
export function ready<T extends object>(value: T | Pending | null): T | null {
  return isPending(value) ? null : value;
}
