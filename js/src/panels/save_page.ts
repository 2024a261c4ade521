// The button that downloads a replay as one web page. The file comes as a reply, so no notebook saves it.
import { type Component, when } from "../component";
import { button, download, set, write } from "../dom";
import type { Page } from "../page";
import type { ReplaySnapshot, Reply } from "../wire";

const [SAVE, SAVING] = ["Save as a page", "Saving…"];
const ASK_AGAIN_MS = 400;

export function savePageButton(page: Page<ReplaySnapshot>): Component {
  const element = button(SAVE, () => element.textContent === SAVE && ask(), "sb-quiet");
  element.title = "Download one file that steps through this game in any web browser.";
  const showBusy = (busy: boolean): void => {
    write(element, busy ? SAVING : SAVE);
    set(element, { "aria-disabled": busy });
  };
  const receive = ({ file, refused }: Reply): void => {
    if (file) download("replay.html", "text/html", file);
    if (refused) page.say(refused, "warning");
    if (file || refused) showBusy(false);
    else window.setTimeout(() => element.isConnected && ask(), ASK_AGAIN_MS);
  };
  const ask = (): void => {
    showBusy(true);
    page.request({ do: "save" }, receive);
  };
  return when(() => page.state.canSave, element);
}
