// A part of a screen that draws itself from the page's state.

export interface Component {
  element: HTMLElement;
  draw(): void;
}

/** Several components in one element. `drawSelf` runs first. */
export function group(element: HTMLElement, parts: (Component | Node)[], drawSelf?: () => void): Component {
  element.append(...parts.map(nodeOf));
  return {
    element,
    draw() {
      drawSelf?.();
      drawAll(parts);
    },
  };
}

export function nodeOf(part: Component | Node): Node {
  return part instanceof Node ? part : part.element;
}

export function drawAll(parts: (Component | Node)[]): void {
  for (const part of parts) if (!(part instanceof Node)) part.draw();
}

/** The part, shown and drawn only while `condition` holds. */
export function when(condition: () => unknown, part: Component | HTMLElement): Component {
  const element = nodeOf(part) as HTMLElement;
  return {
    element,
    draw() {
      if (!element.toggleAttribute("hidden", !condition())) drawAll([part]);
    },
  };
}
