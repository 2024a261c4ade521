// What the kernel sends for Armada.
import type { Sea, Ship, TableState } from "../wire";

export type Direction = "up" | "down" | "left" | "right";

export interface Vessel extends Ship {
  /** The burning parts, counted from the top or left end. */
  fires: number[];
}

export interface Mark {
  square: number;
  result: "hit" | "burning" | "near" | "miss";
  age: number;
}

export interface Ping {
  square: number;
  block: number[];
  count: number;
  age: number;
}

export interface ArmadaSea extends Sea {
  ships: Vessel[];
  marks: Mark[];
  pings: Ping[];
}

export type Order =
  | { kind: "fire" | "sonar"; label: string; square: number }
  | { kind: "move"; label: string; ship: string; direction: Direction };

export interface ArmadaState extends TableState<ArmadaSea> {
  round: number;
  rounds: number;
  clock: { seconds: number; running: boolean } | null;
  points: number;
  pointsLeft: number;
  plan: Order[];
  helm: Record<string, { held: string | null; stuck: boolean; slides: Direction[] }>;
  log: { own: string; enemy: string }[];
}
