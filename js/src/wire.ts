// Generated from the kernel's structs by tools/wire_types.py. `make bundle` rewrites it.

export interface AllowHelp {
  do: "aids";
  value: boolean;
}

export interface AnalyserSnapshot {
  game: "analyser";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  position: SeaBattleSea;
  whatIf: SeaBattleSea;
  heatmap: string;
  editor: EditorState;
  answerShown: boolean | null;
  variant: string | null;
  variants: Array<"salvo" | "named" | "silent">;
  outcome: string | null;
  outcomes: Array<OutcomeChoice>;
  heatmaps: Array<string>;
  tips: Array<Tip> | Pending | null;
}

export interface Answer {
  do: "check";
  values?: Array<unknown> | null;
}

export interface ArmadaSea {
  ships: Array<ShipWithFires>;
  roster: Array<RosterShip>;
  tally: string;
  heat: Heat | Pending | null;
  aims: Array<number>;
  noted: Array<number>;
  labels: Array<[number, string]> | Pending;
  selected: number | null;
  marks: Array<ShotMark>;
  pings: Array<PingMark>;
  suggestedPings: Array<number>;
  suggestedMoves: Array<PlacedShip>;
}

export interface ArmadaSnapshot {
  game: "armada";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  match: MatchState;
  tips: Array<Tip> | Pending | null;
  own: ArmadaSea;
  enemy: ArmadaSea;
  orders: Planning;
  log: Array<LogEntry>;
}

export interface AskWhy {
  do: "why";
  square?: string | null;
}

export interface Back {
  do: "back";
}

export interface BeginActivity {
  do: "begin";
  value: "next" | "best" | "chance" | "hunt" | "hide" | "pair" | "armada";
  student?: number | null;
}

export interface ChooseDrill {
  do: "kind";
  value: string;
}

export interface ChooseHeatmap {
  do: "heatmap";
  value: boolean | string;
}

export interface ChooseSquare {
  do: "choose";
  square: string;
}

export interface Clear {
  do: "clear";
}

export interface ClockState {
  seconds: number;
  running: boolean;
}

export interface CloseNotes {
  do: "close notes";
}

export interface CountSquare {
  do: "count";
  board: string;
  square: string;
}

export interface Counted {
  text: string;
  placements: Array<PlacedShip>;
  blockers: Array<number>;
}

export interface DeleteRoom {
  do: "delete room";
}

export interface DeskBoard {
  title: string;
  sea: SeaBattleSea;
}

export interface DeskRow {
  cells: Array<string>;
  share: number | null;
  action: "replay" | "hunt" | null;
  student: number;
}

export interface DeskSnapshot {
  game: "desk";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  room: string;
  link: LinkState;
  code: Array<string>;
  localOnly: boolean;
  locked: boolean;
  helpAllowed: boolean;
  students: Array<ListedStudent>;
  exhibit: Exhibit | null;
  questionsLeft: number;
  scores: DeskTable;
  months: Array<DeskTable>;
}

export interface DeskTable {
  title: string;
  columns: Array<string>;
  rows: Array<DeskRow>;
}

export interface Dismiss {
  do: "dismiss";
}

export interface DownloadResults {
  do: "download";
}

export interface DrillSnapshot {
  game: "drill";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  heading: string;
  kind: string;
  kinds: Array<string>;
  many: boolean;
  asked: number | null;
  position: SeaBattleSea;
  given: Array<number>;
  firstTry: Array<number>;
  chosen: Array<number>;
  verdict: DrillVerdict | null;
  progress: string;
}

export interface DrillVerdict {
  right: boolean;
  wrong: Array<number>;
  answers: Array<number>;
}

export interface EditorState {
  faults: Array<number>;
  canUndo: boolean;
  grid: string;
  marks: string;
  line: string;
  notes: Array<string>;
  questions: Array<SymbolQuestion>;
  tools: Array<string>;
  ships: Array<string>;
}

export interface Ending {
  result: "won" | "lost" | "drawn";
  title: string;
  reason: string;
  points: string;
  needsName: boolean;
}

export interface Envelope {
  do: string;
  id?: string | number;
  tick?: number | null;
  seat?: number | null;
  sure?: boolean;
}

export interface Exhibit {
  status: string;
  revealable: boolean;
  endable: boolean;
  question: string;
  choices: Array<DeskRow>;
  count: string;
  boards: Array<DeskBoard>;
  histogram: Histogram | null;
  progress: Array<DeskRow>;
  games: Array<SmallGame>;
  table: DeskTable | null;
}

export interface ExplainSymbol {
  do: "symbol";
  symbol: string;
  value: string;
}

export interface Figure {
  name: string;
  value: string;
  meaning: string;
}

export interface FindShot {
  do: "find";
  sea: "own" | "enemy";
  square: string;
}

export interface FireSalvo {
  do: "salvo";
}

export interface FireShot {
  do: "fire";
  square: string;
}

export interface Forget {
  do: "forget";
}

export interface FriendState {
  name: string;
  present: boolean;
  joined: boolean;
  note: string;
}

export interface GameSnapshot {
  game: string;
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  match: MatchState;
  tips: Array<Tip> | Pending | null;
}

export interface GiveAnswer {
  do: "give answer";
  value: string;
}

export interface GoBy {
  do: "by";
  value: number;
}

export interface GoTo {
  do: "go";
  value: number;
}

export interface GoToPlace {
  do: "menu";
  value: string;
  drill?: string | null;
}

export interface Heat {
  name: string;
  note: string;
  values: string;
  format: "count" | "percent" | "points" | "plain";
  valueName: string;
  best: Array<number>;
  parts: Array<HeatPart>;
  among: string;
  top: number | null;
  countable: boolean;
}

export interface HeatPart {
  name: string;
  values: string;
  unit: string;
}

export interface Hello {
  do: "hello";
}

export interface Helm {
  held: string | null;
  stuck: boolean;
  slides: Array<string>;
}

export interface HidingSnapshot {
  game: "hiding";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  room: string;
  name: string;
  own: SeaBattleSea;
  open: boolean;
  done: boolean;
}

export interface Histogram {
  counts: Array<number>;
  truth: number;
}

export interface HostState {
  level: string;
  levels: Array<string>;
  paces: Array<string>;
  botFailed: boolean;
  link: LinkState | null;
  offer: ListedGame | null;
  games: Array<ListedGame>;
  earlierWins: string | null;
  underFire: boolean;
  unkept: string;
  why: string | null;
}

export interface HuntRecord {
  title: string;
  standing: string;
  figures: Array<Figure>;
  shared: string;
}

export interface HuntSnapshot {
  game: "hunt";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  match: MatchState;
  tips: Array<Tip> | Pending | null;
  enemy: SeaBattleSea;
  figures: Array<Figure>;
  record: HuntRecord | null;
}

export interface InspectedBoard {
  title: string;
  sea: Sea;
}

export interface InspectorSnapshot {
  game: "inspector";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  kind: string;
  boards: Array<InspectedBoard>;
  notes: Array<string>;
  step: number;
  steps: number;
  fleets: boolean;
  fleetsPaused: boolean;
  editor: EditorState | null;
}

export interface Invite {
  do: "invite";
  network?: boolean | null;
  host?: string | null;
  renew?: boolean;
}

export interface LeaderboardSnapshot {
  game: "leaderboard";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  table: Array<[number, string, number, number]>;
  champions: Array<[string, string, number]>;
}

export interface LinkState {
  url: string;
  reach: string;
  network: boolean;
  host: string | null;
  choices: Array<NetworkAddress>;
}

export interface ListGames {
  do: "games";
}

export interface ListedGame {
  id: string;
  text: string;
  over: boolean;
}

export interface ListedStudent {
  number: number;
  name: string;
  state: "here" | "away" | "readmitted" | "removed";
}

export interface LobbySnapshot {
  game: "lobby";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  room: string;
  name: string;
  mayJoin: boolean;
}

export interface LockRoom {
  do: "lock";
  value: boolean;
}

export interface LogEntry {
  own: string;
  enemy: string;
}

export interface ManageStudent {
  do: "student";
  value: "rename" | "remove" | "readmit";
  student: number;
  name?: string;
}

export interface MarkSquare {
  do: "mark";
  square: string;
  value: string;
}

export interface MatchState {
  seat: number;
  name: string;
  ready: boolean;
  touching: boolean;
  heatmap: string | null;
  heatmaps: Array<string>;
  tips: boolean;
  helpAllowed: boolean;
  pencilled: Array<number>;
  pace: string;
  rematch: boolean;
  friend: FriendState | null;
  clock: ClockState | null;
  ending: Ending | null;
  host: HostState | null;
}

export interface Menu {
  here: string;
  places: Array<MenuItem>;
  shortcuts: Array<string>;
}

export interface MenuItem {
  name: string;
  title: string;
  about: string;
  waiting: Waiting | null;
}

export interface Mistake {
  step: number;
  text: string;
}

export interface MistakeKind {
  drill: string;
  title: string;
  advice: string;
  cost: number;
  costs: Array<number>;
  trend: string;
}

export interface MoveWins {
  do: "move wins";
  value: boolean;
}

export interface NamedHit {
  square: number;
  ship: string;
  tag: string;
}

export interface NetworkAddress {
  host: string;
  adapter: string;
}

export interface NewGame {
  do: "new";
}

export interface NextQuestion {
  do: "next";
}

export interface OpenGame {
  do: "open";
  value: string;
}

export interface OpenReplay {
  do: "replay";
}

export interface OutcomeChoice {
  key: string;
  label: string;
}

export interface Paste {
  do: "paste";
  value: string;
}

export interface Pencil {
  do: "pencil";
  squares: Array<string>;
  value: boolean;
}

export interface Pending {
  pending: true;
}

export interface PingMark {
  square: number;
  count: number;
  age: number;
}

export interface Place {
  do: "place";
  ship: string;
  row: number;
  column: number;
  across: boolean;
}

export interface PlacedShip {
  name: string;
  length: number;
  sunk: boolean;
  row: number;
  column: number;
  across: boolean;
}

export interface PlannedOrder {
  kind: "fire" | "move" | "sonar";
  label: string;
  square: number;
  ship: string;
  direction: string;
}

export interface Planning {
  open: boolean;
  round: number;
  rounds: number;
  points: number;
  pointsLeft: number;
  plan: Array<PlannedOrder>;
  helm: Record<string, Helm>;
}

export interface ProgressSnapshot {
  game: "progress";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  player: string;
  level: string | null;
  certainty: string;
  basis: string;
  levels: Record<string, number>;
  points: Array<SkillPoint>;
  mistakes: Array<MistakeKind>;
  workOn: string | null;
  graded: [number, number];
}

export interface Question {
  text: string;
  yes: string;
  no: string;
  aboutMove: boolean;
}

export interface QuestionSnapshot {
  game: "question";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  room: string;
  name: string;
  position: SeaBattleSea | null;
  asked: number | null;
  expects: "square" | "percent" | "number" | "choice";
  choices: Array<string>;
  given: string | null;
  open: boolean;
}

export interface ReadmitAbsent {
  do: "readmit absent";
}

export interface Refresh {
  do: "refresh";
}

export interface Rematch {
  do: "rematch";
}

export interface ReplaySnapshot {
  game: "replay";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  kind: string;
  moveNoun: string;
  step: number;
  steps: number;
  seat: number;
  names: Array<string>;
  sides: Array<"own" | "enemy">;
  both: boolean;
  heatmap: string | null;
  heatmaps: Array<string>;
  own: Sea;
  enemy: Sea;
  review: ReviewState | Pending | null;
  winChart: WinChart | Pending | null;
  notes: Array<string>;
  canSave: boolean;
  saved: boolean;
}

export interface Reply {
  id?: string;
  stale?: boolean;
  refused?: string | null;
  squares?: Array<[number, number]>;
  ask?: Question | null;
  counted?: Counted | null;
  file?: string | null;
}

export interface Resign {
  do: "resign";
}

export interface Retry {
  do: "retry";
}

export interface RetrySnapshot {
  game: "armada retry";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  own: ArmadaSea;
  enemy: ArmadaSea;
  orders: Planning;
  heading: string;
  right: boolean | null;
  firstTry: Array<number>;
}

export interface Reveal {
  do: "reveal";
}

export interface ReviewState {
  luck: Array<number>;
  skill: Array<number>;
  numbers: Array<number>;
  luckText: string;
  skillText: string;
  grades: string;
  pencil: string;
  worst: Array<Mistake>;
  caveat: string;
}

export interface RosterShip {
  name: string;
  length: number;
  sunk: boolean;
}

export interface SavePage {
  do: "save";
}

export interface Sea {
  ships: Array<PlacedShip>;
  roster: Array<RosterShip>;
  tally: string;
  heat: Heat | Pending | null;
  aims: Array<number>;
  noted: Array<number>;
  labels: Array<[number, string]> | Pending;
  selected: number | null;
}

export interface SeaBattleSea {
  ships: Array<PlacedShip>;
  roster: Array<RosterShip>;
  tally: string;
  heat: Heat | Pending | null;
  aims: Array<number>;
  noted: Array<number>;
  labels: Array<[number, string]> | Pending;
  selected: number | null;
  marks: string;
  latest: Array<number>;
  struck: Array<NamedHit>;
}

export interface SeaBattleSnapshot {
  game: "sea battle";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  match: MatchState;
  tips: Array<Tip> | Pending | null;
  own: SeaBattleSea;
  enemy: SeaBattleSea;
  fireAgain: boolean;
  variant: string | null;
  variants: Array<"salvo" | "named" | "silent">;
  salvoSize: number;
  winChance: WinChance | Pending | null;
  tutor: boolean;
  learnt: string;
}

export interface Select {
  do: "select";
  value: string | null;
}

export interface SendOrders {
  do: "send";
}

export interface SetFireAgain {
  do: "fire_again";
  value: boolean;
}

export interface SetFleet {
  do: "variant";
  value: string;
}

export interface SetLevel {
  do: "level";
  value: unknown;
}

export interface SetName {
  do: "name";
  value: string;
}

export interface SetPace {
  do: "pace";
  value: string;
}

export interface SetTutor {
  do: "tutor";
  value: boolean;
}

export interface ShipWithFires {
  name: string;
  length: number;
  sunk: boolean;
  row: number;
  column: number;
  across: boolean;
  fires: Array<number>;
}

export interface ShotMark {
  square: number;
  result: "hit" | "burning" | "near" | "miss";
  age: number;
}

export interface ShowAnswer {
  do: "answer";
  value: boolean;
}

export interface ShowBoth {
  do: "both";
  value: boolean;
}

export interface ShowFleets {
  do: "fleets";
  value: boolean;
  paused?: boolean;
}

export interface ShowGame {
  do: "show game";
  student: number;
}

export interface ShowTips {
  do: "tips";
  value: boolean;
}

export interface ShownError {
  summary: string;
  traceback: string;
}

export interface Shuffle {
  do: "shuffle";
}

export interface Sink {
  do: "sink";
  start: string;
  end: string;
}

export interface SkillPoint {
  day: string;
  skill: number;
  mean: number;
}

export interface SmallGame {
  student: number;
  names: Array<string>;
  seas: Array<string>;
  note: string;
}

export interface Snapshot {
  game: string;
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
}

export interface Start {
  do: "start";
}

export interface Step {
  do: "step";
}

export interface Suppose {
  do: "suppose";
  square?: string | null;
  value?: string | null;
}

export interface SwingNote {
  step: number;
  end: number;
  title: string;
  story: string;
}

export interface SwitchVariant {
  do: "switch variant";
  variant: "salvo" | "named" | "silent";
  value: boolean;
}

export interface SymbolQuestion {
  symbol: string;
  words: string;
  meanings: Array<string>;
  meaning: string | null;
}

export interface TakeBack {
  do: "unorder";
  kind: "fire" | "move" | "sonar";
  square?: string;
  ship?: string;
  direction?: string;
}

export interface TakeSeat {
  do: "side";
  value: number;
}

export interface Tip {
  title: string;
  text: string;
  mark: "aim" | "grid" | "water" | "danger";
  squares: Array<number>;
  sea: "own" | "enemy";
  proofs: Array<string>;
  evidence: Array<string>;
}

export interface ToggleAim {
  do: "aim";
  square: string;
}

export interface ToggleOrder {
  do: "order";
  kind: "fire" | "move" | "sonar";
  square?: string;
  ship?: string;
  direction?: string;
}

export interface Undo {
  do: "undo";
}

export interface Uninvite {
  do: "uninvite";
}

export interface Waiting {
  text: string;
  urgent: boolean;
}

export interface WatchSnapshot {
  game: "watch";
  rows: number;
  cols: number;
  status: string;
  tick: number;
  error: ShownError | null;
  notices: Array<string>;
  back: boolean;
  menu: Menu | null;
  heartbeat: boolean;
  selectable: boolean;
  phase: "setup" | "battle" | "over" | null;
  turn: number | null;
  over: boolean | null;
  winner: number | null;
  kind: string;
  names: Array<string>;
  seas: Array<Sea>;
}

export interface WinChance {
  chance: number;
}

export interface WinChart {
  steps: Array<number>;
  chances: Array<number>;
  swings: Array<SwingNote>;
  totals: string;
}

export type Command =
  | AllowHelp
  | Answer
  | AskWhy
  | Back
  | BeginActivity
  | ChooseDrill
  | ChooseHeatmap
  | ChooseSquare
  | Clear
  | CloseNotes
  | CountSquare
  | DeleteRoom
  | Dismiss
  | DownloadResults
  | ExplainSymbol
  | FindShot
  | FireSalvo
  | FireShot
  | Forget
  | GiveAnswer
  | GoBy
  | GoTo
  | GoToPlace
  | Hello
  | Invite
  | ListGames
  | LockRoom
  | ManageStudent
  | MarkSquare
  | MoveWins
  | NewGame
  | NextQuestion
  | OpenGame
  | OpenReplay
  | Paste
  | Pencil
  | Place
  | ReadmitAbsent
  | Refresh
  | Rematch
  | Resign
  | Retry
  | Reveal
  | SavePage
  | Select
  | SendOrders
  | SetFireAgain
  | SetFleet
  | SetLevel
  | SetName
  | SetPace
  | SetTutor
  | ShowAnswer
  | ShowBoth
  | ShowFleets
  | ShowGame
  | ShowTips
  | Shuffle
  | Sink
  | Start
  | Step
  | Suppose
  | SwitchVariant
  | TakeBack
  | TakeSeat
  | ToggleAim
  | ToggleOrder
  | Undo
  | Uninvite;
