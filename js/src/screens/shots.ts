// Marks the shots that a replay or an explanation is about, and the squares that its words speak of.
import type { Scene } from "../board/board";
import { marks } from "../board/pieces";
import type { Size } from "../state";
import type { Sea } from "../wire";

export function withShots<S extends Scene>(scene: S, { aims, noted }: Sea, size: Size, meaning: string): S {
  return {
    ...scene,
    hints: [...scene.hints, ...marks("aim", noted, size), ...marks("target", aims, size)],
    numbered: [...aims, ...noted],
    describe: (square) =>
      scene.describe(square) +
      (aims.includes(square) ? ", fired at now" : "") +
      (noted.includes(square) ? `, ${meaning}` : ""),
  };
}

/** In a retry: where the player fired in the game itself. */
export function withFirstTry<S extends Scene>(scene: S, squares: number[], size: Size): S {
  return {
    ...scene,
    hints: [...marks("tried", squares, size), ...scene.hints],
    describe: (square) =>
      scene.describe(square) + (squares.includes(square) ? ", fired at the first time" : ""),
  };
}
