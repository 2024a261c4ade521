import { expect, test, vi } from "vitest";
import { ENEMY, OWN, open, type Widget } from "./support/widget";

const battle = (shots = "", options = "heatmap=True, tips=True") =>
  open(`w = sb.SeaBattle(game=prepared(*"${shots}".split()), pace="instant", seed=1, ${options})`);
const maps = (w: Widget) => w.all(".sb-board").map((board) => board.dataset.map);
const readout = (w: Widget, side: string) => w.one(`.sb-${side} .sb-readout`).textContent;

test.each(["SeaBattle", "Armada"])("in %s only the board being worked on has numbers", async (game) => {
  const w = await open(`w = sb.${game}(heatmap=True, pace="instant", seed=1)`);
  expect(maps(w)).toEqual(["numbers", undefined]);
  await w.press("Start battle");
  expect(maps(w)).toEqual(["wash", "numbers"]);
  await w.tap(ENEMY, await w.value("pages.water(w) if hasattr(w, 'fire') else 'A1'"));
  if (game === "Armada") await w.press("Send orders");
  await w.press("Why there?");
  expect(maps(w)).toEqual(["numbers", "wash"]);
});

test("a wash gives the number of the square that is pointed at, and never on a ship", async () => {
  const w = await battle();
  w.point(OWN, "J10");
  expect(w.one(".sb-own .sb-number").textContent?.trim()).toBe("10");
  w.point(OWN, "A1");
  expect(w.all(".sb-number")).toEqual([]);
  expect(readout(w, "own")).toContain("A1: count 10.");
});

test("Hard's placements appear only when asked for, and under the ships", async () => {
  const w = await open("w = sb.SeaBattle(fleet=MINE, heatmap=True)");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const restOn = async (square: string) => {
    w.square(OWN, square).focus();
    vi.advanceTimersByTime(1000);
    await w.settle();
    return w.all(".sb-own :is(.sb-placement, .sb-ship)").map((each) => each.classList[0]);
  };
  const ships = Array(5).fill("sb-ship");
  expect(await restOn("A1")).toEqual(ships);
  await w.press("Show the ways");
  expect(await restOn("E5")).toEqual([...Array(34).fill("sb-placement"), ...ships]);
  expect(readout(w, "own")).toContain("Submarine 6 + Destroyer 4 = 34");
});

test("ships of one kind are said once in the readout", async () => {
  const w = await open("w = sb.SeaBattle(rules=sb.RUSSIAN, heatmap=True)");
  w.point(OWN, "E5");
  expect(readout(w, "own")).toContain(
    "E5: count 36. Battleship 8, 2 Cruisers 6 each, 3 Destroyers 4 each, 4 Boats 1 each",
  );
});

test("one tip is open, and proven water shows its proof", async () => {
  const w = await battle("I10 J10 F2");
  const titles = w.all(".sb-tip button").map((each) => each.textContent);
  expect(titles).toEqual(["Finish what you hit", "Spacing", "Search on a grid"]);
  expect(w.named(ENEMY, "worth a shot")).toHaveLength(4);
  await w.press("Search on a grid");
  expect(w.named(ENEMY, "worth a shot")).toEqual([]);
  expect(w.all(".sb-tip p")).toHaveLength(1);
  w.point(ENEMY, "H9");
  expect(w.text).toContain("H9 touches the sunk Destroyer");
  expect(w.all(".sb-evidence")).toHaveLength(2);
});

test.each(["SeaBattle", "Armada"])("the Tips switch shows the setting after %s has ended", async (game) => {
  const w = await open(`w = sb.${game}(tips=True); w.start()`);
  await w.press("Resign", "Yes, resign");
  expect(w.isOn("Tips")).toBe(true);
  await w.press("Tips");
  expect([w.isOn("Tips"), await w.value("w.tips")]).toEqual([false, false]);
});

test("a double click and a burst of fifty each fire once", async () => {
  const w = await battle("", "");
  await w.tap(ENEMY, "J1");
  await w.click(w.square(ENEMY, "J1"), 2);
  expect(w.status).toBe("J1: hit! Fire again.");
  for (const cell of w.all(".sb-enemy [role=gridcell]").slice(50)) cell.click();
  await w.press("Tips");
  expect([w.label(ENEMY, "A6"), w.isOn("Tips")]).toEqual([expect.stringContaining("miss"), true]);
  expect(await w.value("[str(shot.square) for shot in w.view.history]")).toEqual(["J1", "A6"]);
});

test("a question goes whole, its safe answer has the focus, and a refused name does not stay", async () => {
  const w = await open("w = sb.Armada(pace='instant')");
  await w.press("Settings");
  await w.type("Your name", "  ");
  expect(w.field("Your name").value).toBe("Player");
  await w.press("Settings", "Start battle", "Resign");
  expect(w.status).toBe("Resign this game?");
  await w.press("Heatmap");
  expect(w.buttons("Yes, resign")).toEqual([]);
  await w.tap(ENEMY, "C3");
  w.button("Send orders").focus();
  await w.keys("Enter");
  expect(w.status).toContain("Plan round 2");
  await w.keys("Enter");
  expect(document.activeElement).toBe(w.button("Keep planning"));
  await w.keys("Enter");
  expect(w.status).toContain("Plan round 2");
});

test("Armada's status tells of a sinking and of a hit on another ship in the same round", async () => {
  const w = await open(`
fleet = "A1-D1 A3-C3 A6-B6 G8-H8"
bot = lambda view, rng: [sb.armada.Fire(square) for square in ("A6", "B6", "A1")]
w = sb.Armada(fleet=fleet, level=bot, pace="instant", tips=True); w.start()`);
  expect(w.one(".sb-tip button").textContent).toBe("Open in the middle");
  await w.tap(ENEMY, "A1");
  await w.press("Send orders");
  expect(w.status).toContain("sank your Destroyer, and hit you at A1.");
});

test("pencil marks stay on show while the kernel does not answer", async () => {
  const w = await open("w = sb.SeaBattle(game=prepared(), pace='instant', seed=1)");
  w.square(ENEMY, "C3").focus();
  await w.keys("w");
  w.model.send = () => {
    throw new Error("Cannot send");
  };
  await w.tap(ENEMY, "I10");
  expect(w.status).toContain("stopped or restarted");
  expect(w.named(ENEMY, "marked as water")).toEqual(["C3"]);
});
