// JupyterLite's stop button only drops the cells that are waiting. A restart ends the one that is running.

import type { App, Kernel, SessionContext } from "./jupyterlab";

const CANNOT_STOP =
  "In a browser, only a restart stops a running cell. Your notebook is kept: run it again from the top.";

export function offerRestartOnStop(app: App, session: SessionContext, kernel: Kernel): void {
  const commandId = `seabattle:restart-${kernel.clientId}`;
  if (app.commands.hasCommand(commandId)) return; // A restart keeps the same connection.
  app.commands.addCommand(commandId, { execute: () => session.restartKernel() });
  const options = { autoClose: 30_000, actions: [{ label: "Restart Python", commandId }] };
  const interrupt = kernel.interrupt.bind(kernel);
  kernel.interrupt = async () => {
    if (kernel.status === "busy") {
      await app.commands.execute("apputils:notify", { message: CANNOT_STOP, type: "warning", options });
    }
    await interrupt();
  };
}
