import { expect, test } from "vitest";
import { open, type Widget } from "./support/widget";

const [POSITION, WHAT_IF] = ["Position", "What if"];

async function paste(w: Widget, text: string) {
  await w.press("Grid as text");
  w.field("The grid as text").value = text;
  await w.press("Use this grid");
}

async function say(w: Widget, question: string, meaning: string) {
  const choices = w.all(`[role=group][aria-label^="${question}"] button`);
  await w.click(choices.find((each) => each.textContent === meaning) as Element);
}

test("a position is marked by tap and by paste", async () => {
  const w = await open("w = sb.Analyser()");
  expect(w.status).toContain("1,925,751,392 layouts");
  await w.tap(POSITION, "E5");
  await w.press("Sunk");
  await w.tap(POSITION, "A1 B1");
  expect(w.label(POSITION, "C2")).toContain("proven water");
  await w.tap(WHAT_IF, "C2");
  expect(w.text).toContain("If C2 misses: 100.0%");
  await w.press("Undo");
  expect(w.label(WHAT_IF, "C2")).toContain("hit");
  expect(await w.value("[list(map(str, w.view.misses)), len(w.view.sunk)]")).toEqual([["E5"], 0]);
  await paste(w, `x${".".repeat(9)}${`\n${".".repeat(10)}`.repeat(9)}`);
  expect(w.status).toContain("Likeliest: B1 and A2, at 50.0%");
});

test("a class is set a pasted position, and then shown the answer", async () => {
  const w = await open("w = sb.Analyser(rules=sb.Rules(rows=4, cols=4, fleet=[2, 1]), heatmap=False)");
  await paste(w, "1 2 3 4\nA ~ * ~ ~\nB ~ ~ ~ ~\nC ~ ~ ~ x\nD ~ ~ ~ ~");
  expect(w.text).toContain("The grid was turned");
  await say(w, "'~', as on A1", "Unknown");
  await say(w, "'*', as on A2", "Miss");
  expect([w.named(POSITION, "miss"), w.named(POSITION, "hit")]).toEqual([["A2"], ["C4"]]);

  expect(w.status).toContain("Press Show answer");
  expect(w.named(POSITION, "best on the map")).toEqual([]);
  await w.press("Show answer");
  expect(w.status).toContain("Likeliest");
  expect(w.named(POSITION, "best on the map")).not.toEqual([]);

  await w.press("Grid as text", "Copy position");
  await expect.poll(() => w.status).toContain("copied, with its rules");
  expect(await navigator.clipboard.readText()).toBe("seabattle:4x4;2,1;apart;again;4/o3/4/2x1;;");
  await w.keys("Escape");

  await paste(w, await w.value("sb.View.from_marks(sb.Rules(rows=5, cols=6, fleet=[3]), hits='F5').share()"));
  expect(w.label(POSITION, "F5")).toContain("hit");
  expect(w.text).toContain("came with its rules: 5×6");
});

test("an impossible mark names its cause while a What if square is chosen, and Clear forgets both", async () => {
  const w = await open("w = sb.Analyser()");
  const whatIf = () => w.all(".sb-tally")[1]?.textContent;
  const start = whatIf();
  await w.tap(WHAT_IF, "J10");
  expect(whatIf()).toBe("J10 hits");
  await w.press("Hit");
  await w.tap(POSITION, "A1 B2");
  expect(w.status).toMatch(/A1.*B2/);
  expect(w.all("[role=alert]")).toEqual([]);
  await w.press("Clear");
  expect(whatIf()).toBe(start);
});
