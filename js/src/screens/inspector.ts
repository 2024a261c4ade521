// One position, with two bots' maps and their difference.
import { marks } from "../board/pieces";
import { type Component, when } from "../component";
import { fill, html } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { toggle } from "../panels/controls";
import { countRequest } from "../panels/counts";
import { scrubber, stepButtons } from "../panels/scrubber";
import { SeaPanel } from "../panels/sea";
import type { InspectedBoard, InspectorSnapshot } from "../wire";
import { classicScene } from "./classic_sea";
import { editorActions, gridSheet, Marker } from "./editor";

export function inspectorScreen(page: Page<InspectorSnapshot>): Screen {
  const marker = new Marker(page);
  const panels = page.state.boards.map((first, index) => {
    const board = (): InspectedBoard => page.state.boards[index] ?? first;
    return new SeaPanel(() => board().title, page.state, {
      sea: () => board().sea,
      scene() {
        const scene = classicScene(board().sea, page.state, "unknown");
        return marker.over({ ...scene, hints: marks("target", board().sea.aims, page.state) });
      },
      input: marker,
      count: countRequest(page, "position"),
    });
  });
  const last = () => page.state.steps - 1;
  const draw = frame(page, {
    title: "Inspector",
    controls: [
      marker.tools(),
      toggle(
        "Show possible fleets",
        () => page.state.fleets,
        (value) => page.send({ do: "fleets", value }),
      ),
    ],
    folds: [editorActions(page), gridSheet(page)],
    actions: [when(last, stepButtons(page, last))],
    strip: last()
      ? [scrubber(page, last, () => `Position ${page.state.step + 1} of ${page.state.steps}`)]
      : [],
    main: [...panels, notes(page)],
  });
  return { draw, focus: () => panels[0]?.board.focus() };
}

function notes(page: Page<InspectorSnapshot>): Component {
  const element = html("div", {
    class: "sb-side sb-notes sb-scrolls",
    role: "group",
    "aria-label": "Why",
    tabindex: 0,
  });
  return {
    element,
    draw: () => fill(element, page.state.notes, (texts) => texts.map((text) => html("p", {}, text))),
  };
}
