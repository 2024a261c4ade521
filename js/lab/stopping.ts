// JupyterLite's stop button only drops the cells that are waiting. A restart ends the one that is running.

import type { App, Kernel, SessionContext } from "./jupyterlab";

const CANNOT_STOP =
  "In a browser, only a restart stops a running cell. Your notebook is kept: run it again from the top.";

// A restart keeps the same connection.
const offered = new WeakSet<Kernel>();

export function offerRestartOnStop(app: App, session: SessionContext, kernel: Kernel): void {
  if (offered.has(kernel)) return;
  offered.add(kernel);
  const interrupt = kernel.interrupt.bind(kernel);
  const actions = [{ label: "Restart Python", callback: () => session.restartKernel() }];
  kernel.interrupt = async () => {
    if (kernel.status === "busy") {
      const notice = { message: CANNOT_STOP, type: "warning", options: { autoClose: 30_000, actions } };
      await app.commands.execute("apputils:notify", notice);
    }
    await interrupt();
  };
}
