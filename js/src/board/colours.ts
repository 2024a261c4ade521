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

export function heatColour(share: number): string {
  const position = share * (MAGMA.length - 1);
  const below = MAGMA[Math.floor(position)] ?? [];
  const above = MAGMA[Math.ceil(position)] ?? [];
  const mixed = below.map((channel, i) => Math.round(channel + ((above[i] ?? 0) - channel) * (position % 1)));
  return `rgb(${mixed.join(" ")})`;
}

export const HEAT_GRADIENT = `linear-gradient(90deg,${MAGMA.map((colour) => `rgb(${colour.join(" ")})`).join()})`;
