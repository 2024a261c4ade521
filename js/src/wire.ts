// What the kernel sends. A square is its index in reading order.

export interface Size {
  rows: number;
  cols: number;
}

export interface RosterShip {
  name: string;
  length: number;
  sunk: boolean;
}

export interface Ship extends RosterShip {
  row: number;
  column: number;
  across: boolean;
}

export interface Heat {
  name: string;
  note: string;
  values: number[];
  scale: [string, string];
  chances: number[];
  chanceName: string;
  /** The values are joined by spaces: only a readout needs them, and text travels much faster. */
  parts: { name: string; values: string }[];
  /** What the chance is a share of, and the unit of the parts: none for counts. */
  among: string;
  unit: string;
  best: number[];
  diverging: boolean;
  /** The chances are a bot's own numbers, and not percentages. */
  plain?: boolean;
}

export interface Sea {
  ships: Ship[];
  roster: RosterShip[];
  tally: string;
  heat: Heat | { pending: true } | null;
}

export interface Tip {
  title: string;
  text: string;
  mark: "aim" | "grid" | "water" | "danger";
  squares: number[];
  sea: "own" | "enemy";
}

export interface PageState extends Size {
  game: string;
  tick: number;
  status: string;
  notice: string | null;
  /** This screen was opened from another. */
  back?: boolean;
  error: { summary: string; traceback: string } | null;
}

export interface PastGame {
  id: string;
  text: string;
  over: boolean;
}

export interface TableState<S extends Sea = Sea> extends PageState {
  phase: "setup" | "battle" | "over";
  seat: number;
  turn: number | null;
  touching: boolean;
  level: string;
  levels: string[];
  pace: string;
  paces: string[];
  heatmap: string | null;
  heatmaps: string[];
  own: S;
  enemy: S;
  tips: Tip[] | null;
  ending: { title: string; reason: string; points: string } | null;
  name: string;
  friend: { name: string; present: boolean; ready: boolean; youAreReady: boolean; aids: boolean } | null;
  /** Whether a friend has sent orders. */
  theySent?: boolean;
  /** The rest go only to the host. */
  link?: { url: string; reach: string; network: boolean } | null;
  offer?: PastGame | null;
  games?: PastGame[];
  why?: { heat: Heat; text: string; aims: number[] } | null;
}

export interface Command {
  do: string;
  [detail: string]: unknown;
}

export interface Reply {
  id: string;
  stale?: boolean;
  refused?: string;
  /** The command was held back for this question. */
  ask?: string;
  squares?: [number, number][];
}
