import { expect, test, vi } from "vitest";
import { ENEMY, OWN, open } from "./support/widget";

const battle = (pace = "instant") =>
  open(`w = sb.Armada(seed=2, level="hard", fleet="A1-D1 A3-C3 A6-B6 G8-H8", pace="${pace}"); w.start()`);

test("a tap aims, and a second tap or the order's own button takes it back", async () => {
  const w = await battle();
  await w.tap(ENEMY, "A1 B2 C3");
  expect(w.named(ENEMY, "aimed at")).toEqual(["A1", "B2", "C3"]);
  await w.tap(ENEMY, "D4");
  expect(w.status).toContain("you have none left");
  await w.tap(ENEMY, "B2");
  await w.press("Remove Fire at A1");
  expect(w.named(ENEMY, "aimed at")).toEqual(["C3"]);
  expect(w.text).toContain("2 points left");
});

test("the second half of a double click does not take the aim back", async () => {
  const w = await battle();
  await w.tap(ENEMY, "A1");
  await w.click(w.square(ENEMY, "A1"), 2);
  expect(w.named(ENEMY, "aimed at")).toEqual(["A1"]);
});

test("Sonar lasts for one tap, S pings with no button, and Escape puts it down", async () => {
  const w = await battle();
  await w.press("Sonar");
  await w.tap(ENEMY, "D4 H1");
  expect([w.named(ENEMY, "sonar planned"), w.named(ENEMY, "aimed at")]).toEqual([["D4"], ["H1"]]);
  await w.keys("Enter");
  w.square(ENEMY, "D4").focus();
  await w.keys("s");
  expect(w.text).toContain("3 points left");
  await w.press("Sonar");
  await w.keys("Escape");
  expect(w.isOn("Fire")).toBe(true);
});

test("a picked ship offers only the slides that stay on the board", async () => {
  const w = await battle();
  await w.tap(OWN, "A1");
  expect(w.named(OWN, "move the Battleship")).toEqual(["E1", "A2", "B2", "C2", "D2"]);
  await w.tap(OWN, "E1");
  expect(w.named(OWN, "will be here")).toEqual(["B1", "C1", "D1", "E1"]);
  await w.press("Send orders");
  expect(w.named(OWN, "Battleship")).toEqual(["B1", "C1", "D1", "E1"]);
});

test("a round plays out as moves, then sonar, then shots, and is sent once", async () => {
  const w = await battle("normal");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  await w.press("Sonar");
  await w.tap(ENEMY, "D4");
  await w.press("Send orders", "Send orders");
  for (const words of ["the ships move", "sonar listens", "Plan round 2."]) {
    expect(w.status).toContain(words);
    vi.advanceTimersByTime(650);
  }
  expect(w.label(ENEMY, "D4")).toMatch(/sonar heard \d/);
});

test("no order is planned on the earlier board that Why there? shows", async () => {
  const w = await battle();
  await w.tap(OWN, "A3 A4");
  await w.press("Send orders");
  await w.tap(OWN, "A1");
  await w.press("Why there?");
  expect(w.named(OWN, "Cruiser")).toEqual(["A3", "B3", "C3"]);
  expect([w.named(OWN, "move the"), w.named(OWN, "picked")]).toEqual([[], []]);
  await w.tap(OWN, "A2");
  expect(w.text).toContain("3 points left");
  expect(w.named(OWN, "Cruiser")).toEqual(["A4", "B4", "C4"]);
});

test("a finished game takes no orders, and its Retry takes all three kinds", async () => {
  const w = await battle();
  await w.tap(ENEMY, "H1");
  await w.press("Send orders", "Resign", "Yes, resign");
  await w.tap(ENEMY, "A8");
  expect(w.status).toContain("You resigned");
  await w.press("Review", "Retry the worst");
  await w.tap(ENEMY, "A8");
  expect(w.named(ENEMY, "aimed at")).toEqual(["A8"]);
  await w.tap(ENEMY, "A8");
  await w.press("Sonar");
  await w.tap(ENEMY, "D4");
  await w.tap(OWN, "A3 A4");
  expect(w.named(ENEMY, "sonar planned")).toEqual(["D4"]);
  expect(w.text).toContain("0 points left");
  await w.press("Send orders");
  expect(w.status).toContain("The best plan was worth");
});
