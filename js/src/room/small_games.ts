// Every game of a round, small. Each is a button that opens it large.
import type { Component } from "../component";
import { fill, html, set, show, svg } from "../dom";
import type { Size } from "../state";
import type { SmallGame } from "../wire";

/** The shape of each mark, in a square 10 units wide. */
const SHAPES: Record<string, [string, string]> = {
  o: ["sb-small-miss", "m3.5 5a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0"],
  x: ["sb-small-hit", "m5 0l5 5l-5 5l-5-5z"],
  "#": ["sb-small-wreck", "h10v10h-10z"],
};

function smallSea(letters: string, { rows, cols }: Size): SVGElement {
  const paths = Object.entries(SHAPES).map(([letter, [className, shape]]) => {
    const starts = [...letters].flatMap((each, square) =>
      each === letter ? `M${10 * (square % cols)} ${10 * Math.floor(square / cols)}${shape}` : [],
    );
    return svg("path", { class: className, d: starts.join("") });
  });
  return svg("svg", { viewBox: `0 0 ${10 * cols} ${10 * rows}`, "aria-hidden": true }, ...paths);
}

export function smallGames(
  games: () => SmallGame[],
  size: Size,
  watch: (student: number) => void,
): Component {
  const element = html("div", { class: "sb-small-games sb-scrolls", role: "group", "aria-label": "Games" });
  const drawGame = (card: Element, game: SmallGame): void => {
    set(card, { "aria-label": `Watch ${game.names.join(" against ")}` });
    fill(card, game, ({ names, seas, note }) => [
      ...names.map((name) => html("strong", {}, name)),
      ...seas.map((letters) => smallSea(letters, size)),
      html("span", {}, note),
    ]);
  };
  const card = (student: number): HTMLElement => {
    const opener = html("button", { type: "button" });
    opener.addEventListener("click", () => watch(student));
    return opener;
  };
  return {
    element,
    draw() {
      show(element, games().length);
      fill(
        element,
        games().map(({ student }) => student),
        (students) => students.map(card),
      );
      games().forEach((game, index) => {
        drawGame(element.children[index] as Element, game);
      });
    },
  };
}
