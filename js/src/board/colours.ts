// Nine even samples of matplotlib's magma, which is perceptually uniform (CC0, Smith and van der Walt).
const MAGMA = [
  [0, 0, 4],
  [29, 17, 71],
  [81, 18, 124],
  [131, 38, 129],
  [183, 55, 121],
  [231, 82, 99],
  [252, 137, 97],
  [254, 196, 136],
  [252, 253, 191],
];

// The same of Fabio Crameri's berlin, which diverges from a dark middle (MIT).
const BERLIN = [
  [158, 176, 255],
  [81, 159, 211],
  [40, 104, 134],
  [20, 48, 62],
  [25, 12, 9],
  [65, 18, 1],
  [125, 52, 30],
  [190, 111, 99],
  [255, 173, 173],
];

/** `share` runs from 0 to 1, or from -1 to 1 on a diverging scale. */
export function heatColour(share: number, diverging: boolean): number[] {
  const colours = diverging ? BERLIN : MAGMA;
  const position = (diverging ? (share + 1) / 2 : share) * (colours.length - 1);
  const below = colours[Math.floor(position)] ?? [];
  const above = colours[Math.ceil(position)] ?? [];
  return below.map((channel, i) => channel + ((above[i] ?? 0) - channel) * (position % 1));
}

export function heatGradient(diverging: boolean): string {
  return `linear-gradient(90deg,${(diverging ? BERLIN : MAGMA).map((colour) => `rgb(${colour.join(" ")})`).join()})`;
}
