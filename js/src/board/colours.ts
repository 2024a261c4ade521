// The sea scale: deep water at zero, and steadily lighter up to bright shallows.

export type Colour = number[];

// ColorBrewer's nine YlGnBu classes (Cynthia Brewer), from the dark end. matplotlib calls them YlGnBu_r.
const SEA = ["081d58", "253494", "225ea8", "1d91c0", "41b6c4", "7fcdbb", "c7e9b4", "edf8b1", "ffffd9"];
const BELOW_ZERO = ["081d58", "4a2a91", "7b52c4", "b08be6", "ead9ff"];

function channels(hex: string): Colour {
  return [0, 2, 4].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
}

const STOPS = { sea: SEA.map(channels), belowZero: BELOW_ZERO.map(channels) };

/** `share` is a value over the largest on the map, so from -1 to 1. */
export function heatColour(share: number): Colour {
  const stops = share < 0 ? STOPS.belowZero : STOPS.sea;
  const position = Math.min(Math.abs(share), 1) * (stops.length - 1);
  const [below, above] = [stops[Math.floor(position)], stops[Math.ceil(position)]];
  return (below ?? []).map((channel, i) =>
    Math.round(channel + ((above?.[i] ?? 0) - channel) * (position % 1)),
  );
}

/** Black or white, whichever stands out more. By WCAG's measure that is at least 4.58 to 1 on any colour. */
export function inkOn(colour: Colour): string {
  const [red = 0, green = 0, blue = 0] = colour.map((channel) =>
    channel <= 10 ? channel / 255 / 12.92 : ((channel / 255 + 0.055) / 1.055) ** 2.4,
  );
  const luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  return (luminance + 0.05) ** 2 > 0.05 * 1.05 ? "#000" : "#fff";
}

export function heatGradient(signed: boolean): string {
  const ramp = (stops: string[]) => `linear-gradient(90deg,#${stops.join(",#")})`;
  if (!signed) return ramp(SEA);
  return `${ramp([...BELOW_ZERO].reverse())} left/50% no-repeat,${ramp(SEA)} right/51% no-repeat`;
}
