import { expect, test, vi } from "vitest";
import { Channel } from "../src/channel";
import type { Snapshot } from "../src/wire";
import { FakeModel } from "./support/model";

function connect(state = {}) {
  vi.useFakeTimers();
  const model = new FakeModel({ tick: 7, ...state } as Snapshot);
  const onTrouble = vi.fn();
  const answer = (index: number) => model.emit("msg:custom", { id: String(model.sent[index]?.id) });
  return { model, onTrouble, answer, channel: new Channel(model, onTrouble) };
}

test("a command carries the tick on show, and hears only its own reply, once", () => {
  const { model, channel, answer } = connect();
  const [mine, theirs] = [vi.fn(), vi.fn()];
  channel.send({ do: "fire", square: "A1" }, mine);
  new Channel(model, () => {}).send({ do: "hello" }, theirs);
  expect(model.sent[0]).toMatchObject({ do: "fire", square: "A1", tick: 7 });
  answer(1);
  expect([mine.mock.calls.length, theirs.mock.calls.length]).toEqual([0, 1]);
  answer(0);
  answer(0);
  expect(mine).toHaveBeenCalledOnce();
});

test.each([
  [{}, 1500, "not answering"],
  [{ inBrowser: true }, 4000, "still working"],
])("silence from %o is reported after %i ms, until a reply comes", (state, patience, words) => {
  const { channel, answer, onTrouble } = connect(state);
  channel.send({ do: "hello" }, () => {});
  vi.advanceTimersByTime(patience - 1);
  channel.send({ do: "hello" }, () => {});
  expect(channel.trouble).toBeNull();
  vi.advanceTimersByTime(1);
  expect(channel.trouble).toContain(words);
  answer(0);
  expect([channel.trouble, onTrouble.mock.calls.length]).toEqual([null, 2]);
  vi.advanceTimersByTime(patience);
  expect(channel.trouble).toContain(words);
});

test("a command that was lost is refused, and not waited for, once a later one is answered", () => {
  const { channel, answer } = connect();
  const onReply = vi.fn();
  channel.send({ do: "fire", square: "A1" }, onReply);
  channel.send({ do: "hello" }, () => {});
  answer(1);
  vi.runAllTimers();
  expect(channel.trouble).toBeNull();
  expect(onReply.mock.calls[0]?.[0].refused).toContain("may not have counted");
});

test("a model that cannot send is reported at once, in a link's own words if it has some", () => {
  const { model, channel } = connect();
  model.send = () => {
    throw new Error("closed");
  };
  channel.send({ do: "hello" }, () => {});
  expect(channel.trouble).toContain("stopped or restarted");
  Object.assign(model, { trouble: () => "The link is closed." });
  channel.send({ do: "hello" }, () => {});
  expect(channel.trouble).toBe("The link is closed.");
});

test("a closed channel hears and reports nothing", () => {
  const { channel, answer, onTrouble } = connect();
  const onReply = vi.fn();
  channel.send({ do: "hello" }, onReply);
  channel.close();
  vi.runAllTimers();
  answer(0);
  expect([onReply.mock.calls, onTrouble.mock.calls]).toEqual([[], []]);
});
