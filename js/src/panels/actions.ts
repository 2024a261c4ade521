// The buttons beside the status line, for each phase of a game.
import { type Component, group, when } from "../component";
import { button, html, set, write } from "../dom";
import type { Page } from "../page";
import type { GameSnapshot } from "../wire";
import { nameEntry } from "./controls";

/** A new name starts from an empty box, and not from the default one. */
export function playerName(page: Page<GameSnapshot>, action: string): Component {
  return nameEntry(
    action,
    () => (page.state.match.ending?.needsName ? "" : page.state.match.name),
    (value, onRefusal) => page.send({ do: "name", value }, ({ refused }) => refused && onRefusal()),
  );
}

export function phaseActions(page: Page<GameSnapshot>, ownInBattle: Component[]): Component[] {
  const shown = (): string | null => {
    const { phase, match } = page.state;
    if (!match.name) return "join";
    return phase === "setup" && match.ready && match.friend ? null : phase;
  };
  const during = (phase: string, parts: (Component | Node)[]): Component =>
    when(() => shown() === phase, group(html("div", "sb-actions"), parts));
  const newGame = button("New game", () => page.send({ do: "new" }));
  return [
    during("join", [playerName(page, "Join")]),
    during("setup", [
      button("Shuffle", () => page.send({ do: "shuffle" }), "sb-repeats"),
      button("Start battle", () => page.send({ do: "start" }), "sb-primary"),
    ]),
    during("battle", [
      ...ownInBattle,
      stepButton(page),
      button("Resign", () => page.send({ do: "resign" })),
      when(() => !isLinked(page.state), newGame),
    ]),
    during("over", [
      button("Review", () => page.send({ do: "replay" })),
      when(() => page.state.match.rematch, playAgain(page)),
    ]),
  ];
}

function isLinked({ match }: GameSnapshot): boolean {
  return !match.host || Boolean(match.host.link);
}

function stepButton(page: Page<GameSnapshot>): Component {
  const element = button("Next shot", () => page.send({ do: "step" }), "sb-primary sb-repeats");
  const failed = () => page.state.match.host?.botFailed;
  return when(() => failed() || (page.state.match.pace === "step" && !page.state.match.friend), {
    element,
    draw() {
      write(element, failed() ? "Try again" : "Next shot");
      set(element, { "aria-disabled": page.state.turn === page.state.match.seat });
    },
  });
}

function playAgain(page: Page<GameSnapshot>): Component {
  const element = button("New game", () => page.send({ do: "rematch" }), "sb-primary");
  const rematch = () => (page.state.match.ready ? "Rematch offered" : "Rematch");
  return { element, draw: () => write(element, isLinked(page.state) ? rematch() : "New game") };
}
