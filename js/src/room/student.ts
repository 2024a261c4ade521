// A student's own screens in a room: joining and waiting, a question, and a fleet to hide.
import type { Scene } from "../board/board";
import { marks } from "../board/pieces";
import { nameOf } from "../board/squares";
import { type Component, group, when } from "../component";
import { button, html, set } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { choice, nameEntry, text } from "../panels/controls";
import { roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import { seaBattleScene, UNFIRED } from "../screens/sea_battle_sea";
import { Setup } from "../screens/setup";
import type { HidingSnapshot, LobbySnapshot, QuestionSnapshot, SeaBattleSea, Snapshot } from "../wire";

function studentFrame(
  page: Page<Snapshot & { room: string; name: string }>,
  actions: Component[],
  main: Component[],
): () => void {
  page.root.classList.add("sb-student");
  const name = text(html("span", "sb-own-name"), () => page.state.name);
  return frame(page, { title: page.state.room, controls: [name], actions, main });
}

export function lobbyScreen(page: Page<LobbySnapshot>): Screen {
  const entry = nameEntry(
    "Join",
    () => "",
    (value) => page.send({ do: "name", value }),
  );
  return {
    draw: studentFrame(page, [when(() => page.state.mayJoin, entry)], []),
    focus: () => page.widget.focus({ preventScroll: true }),
  };
}

export function questionScreen(page: Page<QuestionSnapshot>): Screen {
  const answer = (value: string) => page.send({ do: "give answer", value });
  const expects = (...kinds: string[]) => page.state.open && kinds.includes(page.state.expects);
  const position = () => page.state.position as SeaBattleSea;
  const guess = html("input", { size: 9, maxlength: 40, autocomplete: "off" });
  guess.addEventListener("keydown", (event) => event.key === "Enter" && answer(guess.value));
  const box = group(
    html("div", "sb-group"),
    [
      guess,
      text(html("span"), () => (expects("percent") ? "%" : "")),
      button("Answer", () => answer(guess.value), "sb-primary"),
    ],
    () =>
      // A phone's decimal keypad may have no minus sign and no slash.
      set(guess, {
        "aria-label": expects("percent") ? "Probability in percent" : "Your answer",
        inputmode: expects("percent") ? "decimal" : "text",
      }),
  );
  const choices = choice("Choices", {
    options: () => page.state.choices,
    chosen: () => page.state.given,
    choose: answer,
    nameOf: (value) => value,
    className: "sb-stacked sb-choices",
  });
  const sea =
    page.state.position &&
    new SeaPanel("Enemy waters", page.state, {
      sea: position,
      scene: () => questionScene(page.state, position()),
      input: { choose: (square) => expects("square") && answer(nameOf(square, page.state)) },
    });
  const ships = group(html("div", "sb-side"), [roster("Ships left", () => position().roster)]);
  const drawParts = studentFrame(
    page,
    [when(() => expects("percent", "number"), box)],
    [when(() => expects("choice"), choices), ...(sea ? [sea, ships] : [])],
  );
  let { tick } = page.state;
  return {
    draw() {
      if (tick !== page.state.tick) [tick, guess.value] = [page.state.tick, ""];
      drawParts();
    },
    focus: () => (expects("percent", "number") ? guess : (sea?.board ?? page.widget)).focus(),
  };
}

function questionScene(state: QuestionSnapshot, position: SeaBattleSea): Scene {
  const { asked, open, expects } = state;
  const plain = seaBattleScene(position, state, "unfired");
  const note = (square: number) =>
    square === asked ? ", asked about" : position.aims.includes(square) ? ", your answer" : "";
  return {
    ...plain,
    hints: marks("target", asked === null ? position.aims : [asked], state),
    describe: (square) => plain.describe(square) + note(square),
    use: (square) => (open && expects === "square" && position.marks[square] === UNFIRED ? "choose" : null),
  };
}

export function hidingScreen(page: Page<HidingSnapshot>): Screen {
  const setup = new Setup(page);
  const arranging = () => (page.state.open ? setup : undefined);
  const sea = new SeaPanel("Your fleet", page.state, {
    sea: () => ({ tally: "", heat: null }),
    scene: () => arranging()?.scene() ?? seaBattleScene(page.state.own, page.state, "water"),
    input: {
      choose: (square, repeat) => arranging()?.choose(square, repeat),
      drag: (from, by, dropped) => arranging()?.drag(from, by, dropped),
      key: (key, square) => arranging()?.key(key, square),
    },
  });
  const buttons = group(html("div", "sb-actions"), [
    button("Shuffle", () => page.send({ do: "shuffle" }), "sb-repeats"),
    when(
      () => !page.state.done,
      button("Hand in", () => page.send({ do: "start" }), "sb-primary"),
    ),
  ]);
  const how = html(
    "p",
    "sb-fine-print",
    "Drag a ship, or tap it and then a square. Tap it again to turn it.",
  );
  return {
    draw: studentFrame(page, [when(arranging, buttons)], [sea, when(arranging, how)]),
    focus: () => sea.board.focus(),
  };
}
