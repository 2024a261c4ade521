// How each game draws its own kind of sea, for the screens that show either.
import type { Scene } from "../board/board";
import type { Size } from "../state";
import type { Sea } from "../wire";
import { armadaScene } from "./armada_sea";
import { seaBattleScene } from "./sea_battle_sea";

const SCENES: Record<string, (sea: never, size: Size, blank: string) => Scene> = {
  "sea battle": seaBattleScene,
  hunt: seaBattleScene,
  armada: armadaScene,
};

/** Without the frames on the latest shots, since these screens mark shots of their own. */
export function sceneOf(state: Size & { kind: string }, sea: Sea, blank: string): Scene {
  const scene = SCENES[state.kind]?.(sea as never, state, blank);
  if (!scene) throw new Error(`No board for ${state.kind}`);
  return { ...scene, hints: scene.hints.filter(({ className }) => className !== "sb-latest") };
}
