// The screen of any two-fleet game: the controls, set-up, both seas and the ending.

import type { Scene } from "../board/board";
import type { BoardInput } from "../board/input";
import { marks } from "../board/pieces";
import { button, fill, html, set, show, write } from "../dom";
import { frame } from "../frame";
import type { Page, Screen } from "../page";
import { Choice, field, heatmapChoice, Sheet, TextEntry, Toggle } from "../panels/controls";
import { FriendBadge, InvitePanel } from "../panels/friend";
import { PastGames } from "../panels/games";
import { Roster } from "../panels/roster";
import { SeaPanel } from "../panels/sea";
import { TipsPanel } from "../panels/tips";
import type { Command, TableState } from "../wire";
import { Setup } from "./setup";

export type Side = "own" | "enemy";

const KEYS =
  "Keyboard: Tab to a board, move with the arrows, and choose with Enter or Space. " +
  "In set-up, R turns the picked ship, M moves it to the focused square, and Escape lets go.";

export abstract class TableScreen<S extends TableState> implements Screen {
  protected readonly seas: Record<Side, SeaPanel>;
  /** Places for a game's own controls. */
  protected readonly slots = {
    setup: html("div", "sb-slot"),
    battle: html("div", "sb-slot"),
    strip: html("div", "sb-slot"),
    side: html("div", "sb-slot"),
    settings: html("div", "sb-slot"),
  };
  private readonly setup: Setup;
  private readonly tips: TipsPanel;
  private readonly roster = new Roster("Enemy ships left");
  private readonly level = new Choice("Computer level", (value) => this.page.send({ do: "level", value }));
  private readonly pace = new Choice("Pace", (value) => this.page.send({ do: "pace", value }));
  private readonly heatmapToggle = new Toggle("Heatmap", (value) => this.page.send({ do: "heatmap", value }));
  private readonly maps = heatmapChoice((value) => this.page.send({ do: "heatmap", value }));
  private readonly tipsToggle = new Toggle("Tips", (value) => this.page.send({ do: "tips", value }));
  private readonly rules = html("ul");
  private readonly endingTitle = html("strong");
  private readonly endingReason = html("p");
  private readonly endingPoints = html("p", "sb-earned");
  private readonly ending = html("div", "sb-ending", this.endingTitle, this.endingReason, this.endingPoints);
  private readonly why = button("Why there?", () => this.page.send({ do: "why" }), "sb-why");
  private readonly badge = new FriendBadge();
  private readonly name = new TextEntry("Your name", "Set name", (value) =>
    this.page.send({ do: "name", value }),
  );
  private readonly join = new TextEntry("Your name", "Join", (value) =>
    this.page.send({ do: "name", value }),
  );
  private readonly abandon = button("New game", () =>
    this.ask({ do: "new" }, "Leave this game unfinished?", "Yes, new game"),
  );
  private readonly invite: InvitePanel;
  private readonly games: PastGames;
  private readonly keepPlaying = button("Keep playing", () => this.ask(null));
  private readonly confirm = button("", () => this.answerYes(), "sb-grave");
  private readonly again = button("New game", () => this.page.send({ do: "rematch" }), "sb-primary");
  private readonly actions: Record<string, HTMLElement>;
  private question: { command: Command; tick: number } | null = null;

  constructor(
    protected readonly page: Page<S>,
    title: string,
    paceHint: string,
  ) {
    this.setup = new Setup(page);
    this.invite = new InvitePanel(page);
    this.games = new PastGames(page);
    this.tips = new TipsPanel(page.draw);
    this.seas = {
      own: new SeaPanel("Your fleet", page.state, this.routed("own"), this.why),
      enemy: new SeaPanel("Enemy waters", page.state, this.routed("enemy")),
    };
    for (const [side, sea] of Object.entries(this.seas)) sea.element.classList.add(`sb-${side}`);
    const group = (...controls: Node[]) => html("div", "sb-actions", ...controls);
    this.actions = {
      setup: group(
        this.slots.setup,
        button("Shuffle", () => page.send({ do: "shuffle" }), "sb-repeats"),
        button("Start battle", () => page.send({ do: "start" }), "sb-primary"),
      ),
      battle: group(
        this.slots.battle,
        button("Resign", () => this.ask({ do: "resign" }, "Resign this game?", "Yes, resign")),
        this.abandon,
      ),
      question: group(this.confirm, this.keepPlaying),
      over: group(
        button("Review", () => page.send({ do: "replay" })),
        this.again,
      ),
      join: group(this.join.element),
    };
    const side = html(
      "div",
      "sb-side",
      this.ending,
      this.games.offer,
      this.maps.element,
      this.roster.element,
      this.tips.element,
      this.slots.side,
    );
    const rules = new Sheet("Rules", this.rules).element;
    const settings = new Sheet(
      "Settings",
      field("Your name", this.name.element, "Points and Expert's memory go by this name."),
      field("Pace", this.pace.element, paceHint),
      this.slots.settings,
    ).element;
    frame(page, {
      title,
      controls: [
        this.level.element,
        this.badge.element,
        html("div", "sb-group", this.heatmapToggle.element, this.tipsToggle.element),
      ],
      folds: page.state.seat
        ? [rules]
        : [this.invite.sheet.element, this.games.sheet.element, rules, settings],
      actions: Object.values(this.actions),
      strip: this.slots.strip,
      main: [this.seas.own.element, this.seas.enemy.element, side],
    });
  }

  protected abstract scene(side: Side): Scene;
  protected abstract input(side: Side): BoardInput;
  protected abstract drawControls(): void;
  protected abstract ruleLines(): string[];
  protected abstract underFire(): boolean;

  status(): string | undefined {
    return this.page.state.why?.text;
  }

  draw(): void {
    const { state, root } = this.page;
    if (state.phase !== "setup") this.setup.reset();
    if (this.question?.tick !== state.tick) this.question = null;
    const waiting = state.phase === "battle" && state.turn !== state.seat;
    set(root, { "data-phase": state.phase, "data-waiting": waiting, "data-pace": state.pace });
    this.drawActions();
    this.drawCompany();
    this.level.draw(state.levels, state.level);
    this.pace.draw(state.paces, state.pace);
    this.heatmapToggle.draw(state.heatmap !== null);
    this.maps.draw(state.heatmaps, state.heatmap);
    show(this.maps.element, state.heatmap && state.heatmaps.length > 1 && state.phase !== "over");
    this.tipsToggle.draw(state.tips !== null);
    this.tips.draw(state.tips);
    this.roster.draw(state.enemy.roster);
    show(this.ending, state.ending);
    set(this.ending, { "data-result": state.ending?.title ?? null });
    write(this.endingTitle, state.ending?.title ?? "");
    write(this.endingReason, state.ending?.reason ?? "");
    show(this.endingPoints, state.ending?.points);
    write(this.endingPoints, state.ending?.points ?? "");
    fill(this.rules, [...this.ruleLines(), KEYS], (lines) => lines.map((line) => html("li", {}, line)));
    this.drawControls();
    for (const side of ["own", "enemy"] as const) {
      const scene = this.arranging(side) ? this.setup.scene() : this.scene(side);
      const meanings = this.tips.meanings(side);
      const why = side === "own" ? state.why : null;
      this.seas[side].draw(
        { tally: state[side].tally, heat: why?.heat ?? state[side].heat },
        {
          ...scene,
          hints: [
            ...this.tips.pieces(side, state),
            ...scene.hints,
            ...marks("target", why?.aims ?? [], state),
          ],
          describe: (square) => scene.describe(square) + (meanings.get(square) ?? ""),
        },
      );
    }
  }

  focus(): void {
    if (this.question) this.keepPlaying.focus({ preventScroll: true });
    else this.seas[this.page.state.phase === "setup" ? "own" : "enemy"].board.focus();
  }

  private drawActions(): void {
    const { phase, friend, name } = this.page.state;
    const waiting = phase === "setup" && friend?.youAreReady;
    const shown = this.question ? "question" : !name ? "join" : waiting ? null : phase;
    for (const [kind, group] of Object.entries(this.actions)) show(group, kind === shown);
    show(this.abandon, !friend);
    write(this.again, !friend ? "New game" : friend.youAreReady ? "Rematch offered" : "Rematch");
  }

  private drawCompany(): void {
    const { state } = this.page;
    show(this.level.element, !state.friend);
    for (const aid of [this.heatmapToggle, this.tipsToggle]) show(aid.element, state.friend?.aids ?? true);
    show(this.why, !state.friend && this.underFire());
    set(this.why, { "aria-pressed": Boolean(state.why) });
    this.badge.draw(state);
    this.name.draw(state.name);
    this.invite.draw();
    this.games.draw();
  }

  private arranging(side: Side): boolean {
    const { phase, friend } = this.page.state;
    return side === "own" && phase === "setup" && !friend?.youAreReady;
  }

  private routed(side: Side): BoardInput {
    const input = (): BoardInput => (this.arranging(side) ? this.setup : this.input(side));
    return {
      choose: (square, repeat) => input().choose?.(square, repeat),
      inspect: (square) => input().inspect?.(square),
      drag: (from, by, dropped) => input().drag?.(from, by, dropped),
      key: (key, square) => input().key?.(key, square),
    };
  }

  protected ask(
    command: Command | null,
    question: string | null = null,
    yes = "",
    no = "Keep playing",
  ): void {
    write(this.keepPlaying, no);
    this.question = command && { command, tick: this.page.state.tick };
    write(this.confirm, yes);
    this.page.say(question);
  }

  private answerYes(): void {
    const command = this.question?.command;
    this.question = null;
    if (command) this.page.send(command);
  }
}
