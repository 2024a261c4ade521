// One position, with two bots' maps or orders side by side.
import { group, when } from "../component";
import { button, html } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { toggle } from "../panels/controls";
import { countRequest } from "../panels/counts";
import { notes } from "../panels/notes";
import { scrubber, stepButtons } from "../panels/scrubber";
import { SeaPanel } from "../panels/sea";
import type { InspectedBoard, InspectorSnapshot } from "../wire";
import { type Edited, editorActions, gridSheet, Marker, pasteNotes } from "./editor";
import { sceneOf } from "./scenes";
import { withShots } from "./shots";

export function inspectorScreen(page: Page<InspectorSnapshot>): Screen {
  // Only a Sea Battle position can be marked by hand.
  const edited = page.state.editor ? (page as Page<InspectorSnapshot & Edited>) : null;
  const marker = edited && new Marker(edited);
  const panels = page.state.boards.map((first, index) => {
    const board = (): InspectedBoard => page.state.boards[index] ?? first;
    return new SeaPanel(() => board().title, page.state, {
      sea: () => board().sea,
      scene() {
        const scene = withShots(
          sceneOf(page.state, board().sea, "unknown"),
          board().sea,
          page.state,
          "its shot",
        );
        return marker?.over(scene) ?? scene;
      },
      input: marker ?? {},
      count: countRequest(page, "position"),
    });
  });
  const last = () => page.state.steps - 1;
  const fleets = toggle(
    "Show possible fleets",
    () => page.state.fleets,
    (value) => page.send({ do: "fleets", value }),
  );
  const pause = toggle(
    "Pause",
    () => page.state.fleetsPaused,
    (paused) => page.send({ do: "fleets", value: true, paused }),
  );
  const nextFleet = button("Next fleet", () => page.send({ do: "next" }), "sb-repeats");
  const draw = frame(page, {
    title: "Inspector",
    controls: marker ? [marker.tools(), fleets] : [],
    folds: edited ? [editorActions(edited), gridSheet(edited)] : [],
    actions: [
      when(() => page.state.fleets, group(html("div", "sb-actions"), [pause, nextFleet])),
      when(() => last() && !page.state.fleets, stepButtons(page, last)),
    ],
    strip: last()
      ? [scrubber(page, last, () => `Position ${page.state.step + 1} of ${page.state.steps}`)]
      : [],
    main: [
      ...panels,
      group(html("div", "sb-side"), [...(edited ? [pasteNotes(edited)] : []), notes(() => page.state.notes)]),
    ],
  });
  return { draw, focus: () => panels[0]?.board.focus() };
}
