// A guest's page: the same bundle, on a websocket that stands in for a widget's model.
import { SocketModel } from "./socket_model";

/** A room knows a student by this, so that a reload or a new tab needs no name. */
function browserSecret(): string {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    localStorage[location.pathname] ??= fresh;
    return localStorage[location.pathname];
  } catch {
    return fresh; // The browser allows this site no storage.
  }
}

const bundle = new URL("seabattle.js", import.meta.url).href;
const { show } = (await import(bundle)) as typeof import("./index");
const el = document.querySelector("main") ?? document.body;
const address = new URL(`socket?browser=${browserSecret()}`, location.href).href.replace(/^http/, "ws");
const model: SocketModel = new SocketModel(address, () => {
  el.replaceChildren();
  show(model, el);
});
