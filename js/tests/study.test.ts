import { expect, test } from "vitest";
import { ENEMY, open } from "./support/widget";

test("the tutor, Why there?, Review, scrubbing and Retry", async () => {
  const w = await open("w = sb.SeaBattle(game=prepared(), level='hard', tutor=True, pace='instant', seed=1)");
  await w.tap(ENEMY, "I10 J9");
  expect(w.label(ENEMY, "I10")).toContain("hit");
  expect(w.status).toContain("at a corner of the hit on I10");
  await w.press("Fire anyway", "Why there?");
  expect(w.text).toMatch(/The runner-up, \w+, counted \d+/);
  await w.press("Resign", "Yes, resign", "Review");
  await w.tap(ENEMY, "J9");
  expect(w.status).toContain("J9 was wasted");
  await w.slide(-1);
  expect(w.label(ENEMY, "I10")).toContain("fired at now");
  await w.press("Retry the worst");
  expect(w.status).toContain("At shot 2 of the game you fired");
  await w.tap(ENEMY, "H10");
  expect(w.status).toContain("Right.");
  await w.press("Close");
  expect(w.all("[type=range]")).toHaveLength(1);
  await w.press("Close");
  expect(w.text).toContain("Defeat");
});

test("a drill marks the squares that are chosen, and those that are left out", async () => {
  const w = await open("w = sb.Drill('spacing', seed=1)");
  const water = "' '.join(str(s) for tip in sb.tips(w.view) if tip.kind == 'spacing' for s in tip.squares)";
  await w.tap(ENEMY, await w.value(water));
  await w.press("Check");
  expect(w.status).toContain("Right.");
  await w.press("Next", "Check");
  expect(w.status).toContain("Not quite. You left out");
});

test("a teacher's drill takes typed guesses from the keyboard", async () => {
  const w = await open(`
view = sb.View.from_marks(sb.SEA_BATTLE, hits="A1")
w = sb.Drill(positions=[(view, "B1"), (view, "J10")], kind="chance")`);
  expect(w.label(ENEMY, "B1")).toContain("asked about");
  await w.type("Probability in percent", "48");
  expect(w.status).toMatch(/Right. .* or 50.0%/);
  await w.keys("Enter");
  expect(w.status).toContain("a hit on J10?");
  expect(document.activeElement).toBe(w.field("Probability in percent"));
  await w.type("Probability in percent", "90");
  expect(w.text).toContain("You have answered them all");
  expect(await w.value("w.results.right.tolist()")).toEqual([true, false]);
});

test("a comparison's Inspector can be marked, and shows possible fleets", async () => {
  const w = await open(
    "w = sb.compare(sb.bots.hard, sb.bots.medium, games=6, rules=sb.Rules(rows=7, cols=7, fleet=[4, 3, 2])).inspector",
  );
  expect(w.status).toContain("Here Hard fires at");
  expect(w.named("Medium", "unknown").length).toBeLessThan(49);
  await w.press("Next");
  expect(w.text).toContain("Position 2 of");
  await w.press("Clear", "Hit");
  await w.tap("Hard", "E5");
  expect(w.text).toContain("Medium finishes what it has hit");
  await w.press("Show possible fleets");
  expect(w.label("A possible fleet", "E5")).toMatch(/hit, \w/);
  await w.press("Pause");
  await w.run("scheduler.advance(5)");
  expect(w.status).toContain("After 1 fleet,");
  await w.press("Pause", "Next fleet", "Next fleet");
  expect([w.isOn("Pause"), w.status]).toEqual([true, expect.stringContaining("After 3 fleets")]);
  await w.press("Pause");
  await w.run("scheduler.advance(5)");
  expect(w.status).toMatch(/After \d\d+ fleets/);
});

test("two maps that are equal but for rounding have an empty difference", async () => {
  const w = await open(`
def scaled(view, rng): return view.unfired[0]
scaled.heatmap = lambda view: sb.exact_map(view).chances * 0.1 / 3
w = sb.Inspector(scaled, view=view_of(misses="E5 B2"))`);
  expect(new Set(await w.value("pages.numbers(w.state['boards'][2]['sea']['heat'])"))).toEqual(new Set([0]));
});

test("in Review, only Enemy waters carries numbers, and no ship hides the ring on the better square", async () => {
  const w = await open("w = sb.SeaBattle(game=prepared(), level='hard', pace='instant', seed=1)");
  await w.tap(ENEMY, "I10 J9");
  await w.press("Resign", "Yes, resign", "Review");
  await w.tap(ENEMY, "J9");
  const drawnInOrder = w.all(".sb-enemy .sb-waters :is(.sb-ship, .sb-aim)");
  expect(drawnInOrder.map((each) => each.classList[0])).toEqual([...Array(5).fill("sb-ship"), "sb-aim"]);
  expect(w.all(".sb-board").map((each) => each.getAttribute("data-map"))).toEqual(["wash", "numbers"]);
});

test("a hunt shows the player's record from the start, and Armada says what it is", async () => {
  const hunt = await open("w = sb.Hunt.daily()");
  expect(hunt.text).toMatch(/Streak\s*0 days/);
  const armada = await open("w = sb.Armada()");
  expect(armada.text).toContain("the ships can move");
  await armada.press("Start battle");
  expect(armada.text).not.toContain("the ships can move");
});

test("Progress does not say that no game counts while games are being graded", async () => {
  const w = await open(
    "h = sb.Hunt(); pages.press(h, 'fire', square='A1'); pages.press(h, 'resign', sure=True); h.close()\n" +
      "advance, scheduler.advance = scheduler.advance, lambda: None\nw = sb.Progress()",
  );
  expect(w.status).toContain("0 of 1");
  expect(w.text).not.toContain("no games that count");
  await w.run("scheduler.advance = advance");
  expect(w.text).toContain("no games that count");
});
