// How an Armada sea is drawn and named: ships with their fires, ageing marks, and sonar answers.
import { ART, badge, UNIT } from "../board/art";
import type { Scene } from "../board/board";
import { marks, type Piece, piece, shipPiece } from "../board/pieces";
import { pointOf, shipAt, squaresOf } from "../board/squares";
import type { Size } from "../state";
import type { ArmadaSea, PingMark, ShipWithFires, ShotMark } from "../wire";

const RESULTS = { hit: "hit", burning: "already burning", near: "near miss", miss: "miss" };
const OLDEST_SHADE = 4;

/** `blank` is the name for a square with no ship and no shot. */
export function armadaScene(sea: ArmadaSea, size: Size, blank: string): Scene {
  // A shot that has just landed on a ship in sight gets only a frame, since the fire shows the damage.
  // An old mark stays, for a ship may have sailed onto it since. Of a hit under a fire, only its age does.
  const markPieces = sea.marks.flatMap((mark) => {
    const ship = shipAt(sea.ships, mark.square, size);
    if (ship && !mark.age) return [];
    const burning = ship?.fires.includes(squaresOf(ship, size).indexOf(mark.square));
    if (burning && ["hit", "burning"].includes(mark.result))
      return [piece("age", badge(mark.age), mark.square, size)];
    const shown = markPiece(mark, size);
    return [ship ? { ...shown, className: `${shown.className} sb-over-ship` } : shown];
  });
  const framed = sea.marks.filter((mark) => !mark.age).map(({ square }) => square);
  return {
    ships: [
      ...sea.ships.map((ship) => shipPiece(ship)),
      ...sea.suggestedMoves.map((ship, index) =>
        shipPiece(ship, "sb-ghost sb-suggested", `suggested ${index}`),
      ),
    ],
    advice: sea.suggestedPings.map((square) => piece("listening", blockArt(square, size), square, size)),
    marks: [
      ...sea.ships.flatMap((ship) => fires(ship, size)),
      ...markPieces,
      ...sea.pings.map((ping) => pingPiece(ping, size)),
    ],
    hints: marks("latest", framed, size),
    describe: (square) => describe(sea, square, size) || blank,
    use: () => null,
  };
}

/** The outline of the 3×3 block round a square, cut at the edge. */
export function blockArt(square: number, size: Size): string {
  const { row, column } = pointOf(square, size);
  const [up, left] = [Math.min(row, 1), Math.min(column, 1)];
  const [height, width] = [up + 1 + Number(row < size.rows - 1), left + 1 + Number(column < size.cols - 1)];
  return `<rect class="sb-block" x="${3 - (left + 0.5) * UNIT}" y="${3 - (up + 0.5) * UNIT}"
    width="${width * UNIT - 6}" height="${height * UNIT - 6}" rx="14"/>`;
}

function fires(ship: ShipWithFires, size: Size): Piece[] {
  const kind = ship.sunk ? "wreck" : "hit";
  return squaresOf(ship, size).flatMap((square, part) =>
    ship.fires.includes(part)
      ? [
          {
            ...piece(kind, `<g class="sb-clue">${ART[kind]}</g>`, square, size),
            key: `${kind} ${ship.name} ${part}`,
            className: `sb-${kind} sb-rides`,
          },
        ]
      : [],
  );
}

function aged(shown: Piece, age: number): Piece {
  // A new result on an old square is a new piece, so that it animates.
  const key = `${shown.key} ${age ? "old" : "new"}`;
  return { ...shown, key, className: `${shown.className} sb-age-${Math.min(age, OLDEST_SHADE)}` };
}

function markPiece({ square, result, age }: ShotMark, size: Size): Piece {
  const art = `<g class="sb-fades sb-clue">${ART[result]}</g>${age && result !== "miss" ? badge(age) : ""}`;
  return aged(piece(result, art, square, size), age);
}

function pingPiece({ square, count, age }: PingMark, size: Size): Piece {
  const answer = `<rect class="sb-answer" x="-19" y="4" width="17" height="15" rx="4"/>
    <text class="sb-figure sb-count" x="-10.5" y="11.5">${Number(count)}</text>`;
  const sweep = `<circle class="sb-wave" r="40"/>`;
  const art = `<g class="sb-fades">${blockArt(square, size)}${sweep}</g>${answer}${age ? badge(age, -12, -12) : ""}`;
  return aged(piece("ping", art, square, size), age);
}

function ago(age: number): string {
  return age ? ` ${age} round${age === 1 ? "" : "s"} ago` : "";
}

function describe(sea: ArmadaSea, square: number, size: Size): string {
  const ship = shipAt(sea.ships, square, size);
  const mark = sea.marks.find((each) => each.square === square);
  const ping = sea.pings.find((each) => each.square === square);
  const burning = ship?.fires.includes(squaresOf(ship, size).indexOf(square));
  return [
    mark && RESULTS[mark.result] + ago(mark.age),
    ship?.name,
    ship?.sunk ? "sunk" : burning && "on fire",
    ping && `sonar heard ${ping.count}${ping.age ? "," : ""}${ago(ping.age)}`,
  ]
    .filter(Boolean)
    .join(", ");
}
