// The real Python engine, in a child process: see tests/support/page_kernel.py.
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Reply, Snapshot } from "../../src/wire";

export interface Request {
  /** Start again, with no widgets and no stored data. */
  fresh?: boolean;
  run?: string;
  value?: string;
  command?: object;
}

export interface Answer {
  state: Snapshot;
  reply: Reply | null;
  value: unknown;
}

const python = spawn(resolve("../.venv/bin/python"), ["-m", "tests.support.page_kernel"], {
  cwd: "..",
  stdio: ["pipe", "pipe", "inherit"],
});
const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();

export async function ask(request: Request): Promise<Answer> {
  python.stdin.write(`${JSON.stringify(request)}\n`);
  const { value, done } = await lines.next();
  const answer = done ? { error: "Python has stopped." } : JSON.parse(value);
  if (answer.error) throw new Error(answer.error);
  return answer;
}
