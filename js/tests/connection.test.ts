import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { keepPolling } from "../src/polling";
import { SocketModel } from "../src/socket_model";
import type { Reply, Snapshot } from "../src/wire";
import { FakeModel } from "./support/model";
import { ENEMY, open } from "./support/widget";

afterEach(() => void vi.unstubAllGlobals());

test.each([
  [{}, { version: 3, working: false }, false],
  [{}, { version: 3, working: true }, true],
  [{}, { version: 4, working: false }, true],
  [{ heartbeat: true }, { version: 3, working: false }, true],
])("a page with %o that is told %o polls again: %s", (state, answer, again) => {
  vi.useFakeTimers();
  const model = new FakeModel({ version: 3, ...state } as unknown as Snapshot);
  keepPolling(model);
  model.emit("msg:custom", answer as Reply);
  vi.advanceTimersByTime(60_000);
  expect(model.sent).toEqual(Array(again ? 2 : 1).fill({ do: "poll", version: 3 }));
});

test("polls do not pile up in a busy kernel, and begin again after a reply", () => {
  vi.useFakeTimers();
  const model = new FakeModel({ tick: 0 } as Snapshot);
  keepPolling(model);
  model.publish({ tick: 1 } as Snapshot);
  vi.runAllTimers();
  expect(model.sent).toHaveLength(1);
  model.emit("msg:custom", { id: "a" });
  vi.runAllTimers();
  expect(model.sent).toHaveLength(2);
});

/** Each socket that a guest's page makes. One that is `alive` answers pings. */
function guestSockets() {
  vi.useFakeTimers();
  const sockets: FakeSocket[] = [];
  class FakeSocket {
    alive = false;
    onmessage?: (event: { data: string }) => void;
    onclose?: (event: { code: number }) => void;
    constructor() {
      sockets.push(this);
    }
    open() {
      this.alive = true;
      this.onmessage?.({ data: '{"state": {}}' });
    }
    send() {
      if (this.alive) window.setTimeout(() => this.onmessage?.({ data: "pong" }), 3000);
    }
    close() {}
  }
  vi.stubGlobal("WebSocket", FakeSocket);
  new SocketModel("ws://link", () => {});
  sockets[0]?.open();
  return sockets;
}

test("a guest keeps a slow socket, and replaces a silent one and one that never opens", () => {
  const sockets = guestSockets();
  vi.advanceTimersByTime(70_000);
  expect(sockets).toHaveLength(1);
  Object.assign(sockets[0] ?? {}, { alive: false });
  vi.advanceTimersByTime(15_000);
  expect(sockets).toHaveLength(2);
  vi.advanceTimersByTime(10_000);
  expect(sockets).toHaveLength(3);
});

test("a guest whose link was closed does not come back", () => {
  const sockets = guestSockets();
  sockets[0]?.onclose?.({ code: 4001 });
  vi.advanceTimersByTime(60_000);
  expect(sockets).toHaveLength(1);
});

test.each([
  ["sb.SeaBattle(game=prepared(), pace='instant', seed=1)", "fire"],
  ["sb.Analyser()", "choose"],
])("in %s a tap shows on its square until the kernel answers, however late", async (widget, use) => {
  const w = await open(`w = ${widget}`);
  const square = w.all("[role=gridcell][data-use]")[7] as HTMLElement;
  vi.useFakeTimers();
  square.click();
  expect(w.all(`[data-pressed=${use}]`)).toEqual([square]);
  vi.advanceTimersByTime(3000);
  expect(w.all("[data-pressed]")).toEqual([square]);
  await w.settle();
  expect(w.all("[data-pressed]")).toEqual([]);
});

test("a mouse that is pressed and held pencils the square, and fires nothing", async () => {
  const w = await open("w = sb.SeaBattle(game=prepared(), pace='instant', seed=1)");
  const square = w.square(ENEMY, "C3");
  vi.useFakeTimers();
  square.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true, pointerType: "mouse" }));
  vi.advanceTimersByTime(600);
  square.dispatchEvent(new PointerEvent("pointerup", { bubbles: true, pointerType: "mouse" }));
  await w.click(square);
  expect(w.named(ENEMY, "marked as water")).toEqual(["C3"]);
  expect(await w.value("len(w.game.moves)")).toBe(0);
});

test("a refusal that asks for a % sign comes with a keyboard that has one", async () => {
  const w = await open("w = sb.Drill(kind='chance', seed=1)");
  const box = w.field("Probability in percent");
  expect(box.getAttribute("inputmode")).toBe("decimal");
  await w.type("Probability in percent", "0.5");
  expect(w.status).toContain("% sign");
  expect(box.hasAttribute("inputmode")).toBe(false);
});

test.each(["seabattle.js", "guest.js"])("%s has no lookbehind, which iOS lacks before 16.4", (name) => {
  expect(readFileSync(`../src/seabattle/static/${name}`, "utf8").match(/\(\?<[=!]/)).toBeNull();
});
