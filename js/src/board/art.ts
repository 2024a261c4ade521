// The drawings. A square is 40 units wide, and each drawing starts at the centre of its first square.
// These strings become markup, so nothing but numbers may be put into them.

export const UNIT = 40;

const turret = (x: number, facing = 1): string =>
  `<path class="sb-gun" d="M${x} -2h${13 * facing}M${x} 2h${13 * facing}"/>
   <circle class="sb-turret" cx="${x}" r="5.5"/>`;

const bridge = (x: number, width: number): string =>
  `<rect class="sb-cabin" x="${x - width / 2}" y="-7" width="${width}" height="14" rx="4"/>
   <rect class="sb-funnel" x="${x - width / 2 + 3}" y="-3.5" width="${width / 3}" height="7" rx="3"/>
   <path class="sb-glass" d="M${x + width / 2 - 4} -4v8"/>`;

function warship(length: number): string {
  const end = (length - 1) * UNIT;
  const bow = length === 1 ? 20 : 36;
  const outline = (beam: number, stern: number, tip: number) =>
    `M${stern + 8} ${-beam}H${tip - bow}Q${tip - 10} ${-beam} ${tip} 0Q${tip - 10} ${beam} ${tip - bow} ${beam}
     H${stern + 8}Q${stern} ${beam - 1} ${stern} 0Q${stern} ${1 - beam} ${stern + 8} ${-beam}Z`;
  let fittings = bridge(-2, 16);
  if (length === 2) fittings = bridge(6, 24) + turret(31);
  if (length > 2) {
    fittings = bridge(end / 2 - 3, length === 3 ? 34 : 44) + turret(4, -1) + turret(end - 14);
    for (let x = 25; x < end / 2 - 26; x += 26) fittings += turret(x, -1) + turret(end - 10 - x);
  }
  const beam = length > 3 ? 14 : 12.5;
  return `<path class="sb-hull" d="${outline(beam, -17, end + 18)}"/>
    <path class="sb-deck" d="${outline(beam - 3, -14, end + 13)}"/>${fittings}`;
}

function carrier(length: number): string {
  const end = (length - 1) * UNIT;
  const plane = (x: number) =>
    `<path class="sb-plane" transform="translate(${x} 4)" d="M7 0L1 -1.5L-2 -6H-4L-3 -1.5L-7 -3V3L-3 1.5L-4 6H-2L1 1.5Z"/>`;
  return `<path class="sb-hull" d="M-17 -11L-10 -15H${end - 8}L${end + 18} -8V8L${end - 8} 15H-10L-17 11Z"/>
    <path class="sb-runway" d="M-14 -9L-9 -12H${end - 8}L${end + 15} -6V6L${end - 8} 12H-9L-14 9Z"/>
    <path class="sb-centreline" d="M40 1H${end + 10}"/>${plane(2)}${plane(22)}
    <rect class="sb-cabin" x="${end * 0.5}" y="-15" width="28" height="10" rx="3"/>`;
}

function submarine(length: number): string {
  const end = (length - 1) * UNIT;
  return `<path class="sb-hull" d="M-17 -9L-8 -3V3L-17 9ZM${end - 6} -14h5v28h-5Z"/>
    <path class="sb-hull" d="M-16 0Q-4 -11 16 -11H${end + 2}Q${end + 18} -10 ${end + 18} 0Q${end + 18} 10 ${end + 2} 11H16Q-4 11 -16 0Z"/>
    <path class="sb-spine" d="M-4 0H${end + 10}"/>
    <rect class="sb-cabin" x="${end / 2 - 6}" y="-5.5" width="24" height="11" rx="5.5"/>
    <circle class="sb-funnel" cx="${end / 2 + 10}" r="2.5"/>`;
}

export function shipArt(name: string, length: number): string {
  const drawing =
    /carrier/i.test(name) && length > 3
      ? carrier
      : /submarine/i.test(name) && length > 1
        ? submarine
        : warship;
  return `<rect class="sb-outline" x="-19" y="-19" width="${length * UNIT - 2}" height="38" rx="11"/>${drawing(length)}`;
}

const FLAME =
  "M1 -16C3 -9 12 -5 12 4A12 11.5 0 0 1 -12 4C-12 -1 -9 -4 -7 -8C-6 -5 -5 -4 -3 -3C-4 -8 -2 -13 1 -16Z";
const CORE = "M0 -2C2 2 6 4 6 8A6 5.5 0 0 1 -6 8C-6 4 -2 3 0 -2Z";
const cross = (arm: number): string => `M${-arm} ${-arm}L${arm} ${arm}M${arm} ${-arm}L${-arm} ${arm}`;
/** A light line on a dark one, so that it reads on water and on any colour of the heatmap. */
export const cased = (path: string): string =>
  `<path class="sb-casing" d="${path}"/><path class="sb-line" d="${path}"/>`;
export const ring = (radius: number): string =>
  `M${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

const WAVE = "q2.5 -4 5 0t5 0t5 0t5 0";
const PATTERNS = {
  grid: ["sb-pip", "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z"],
  water: ["sb-line", `m-10 -3${WAVE}m-20 8${WAVE}`],
};

/** Advice that can cover half the board is one path, since each element costs a restyle and a layout. */
export function patternArt(kind: keyof typeof PATTERNS, points: { row: number; column: number }[]): string {
  const [className, shape] = PATTERNS[kind];
  const path = points.map(({ row, column }) => `M${column * UNIT} ${row * UNIT}${shape}`).join("");
  return `<path class="${className}" d="${path}"/>`;
}

export const ART = {
  miss: `<circle class="sb-wave" r="17"/><circle class="sb-ripple" r="10.5"/><circle class="sb-drop" r="4.5"/>`,
  hit: `<circle class="sb-wave" r="19"/><g class="sb-flame"><path class="sb-fire" d="${FLAME}"/><path class="sb-core" d="${CORE}"/></g>`,
  burning: `<g class="sb-ember">${cased(FLAME)}</g>`,
  near: `<circle class="sb-wave" r="17"/>${cased("M0 -12L12 0L0 12L-12 0Z")}<circle class="sb-drop" r="3"/>`,
  target: cased(`${ring(15)}M0 -20V-11M0 20V11M-20 0H-15M20 0H15`),
  tried: cased(ring(17)),
  stuck: `<g transform="translate(-10 -10)"><circle class="sb-badge" r="8"/><path class="sb-anchor" d="M0 -5V5M-2.6 -2.4H2.6M-4.6 1Q-4 5 0 5Q4 5 4.6 1"/></g>`,
  wreck: cased(cross(5.5)),
  latest: `<path class="sb-line" d="M-18 -10V-18H-10M10 -18H18V-10M18 10V18H10M-10 18H-18V10"/>`,
  // Advice keeps to the edge of its square, clear of the number or the clue in the middle.
  best: cased("M-17.5 -17.5H17.5V17.5H-17.5Z"),
  aim: cased(ring(15.5)),
  grid: patternArt("grid", [{ row: 0, column: 0 }]),
  water: patternArt("water", [{ row: 0, column: 0 }]),
  danger: cased("M-18 -18H18V18H-18Z"),
  selected: cased("M-15 -15H15V15H-15Z"),
  evidence: `<rect x="-18.5" y="-18.5" width="37" height="37" rx="5"/>`,
  fault: `<rect x="-19" y="-19" width="38" height="38" rx="5"/>${cased("M0 -9V2M0 8.5V9")}`,
};

/** A small number in a corner of a square. */
export const badge = (value: number, x = 12, y = -12): string =>
  `<g transform="translate(${x} ${y})"><ellipse class="sb-badge" rx="${value > 9 ? 8 : 6.5}" ry="6.5"/><text class="sb-figure">${Number(value)}</text></g>`;

/** A letter or two in a corner of a square. They go in as character codes, so they stay text. */
export function tag(letters: string): string {
  const codes = [...letters].map((letter) => `&#${letter.codePointAt(0)};`);
  return `<g transform="translate(8 9) scale(1.6)"><ellipse class="sb-badge" rx="${codes.length > 1 ? 7.5 : 6}" ry="6"/><text class="sb-figure">${codes.join("")}</text></g>`;
}

export const arrow = (down: number, right: number): string =>
  `<path class="sb-pip" transform="rotate(${(Math.atan2(down, right) * 180) / Math.PI})" d="M13 0L0 -12V-5H-11V5H0V12Z"/>`;
