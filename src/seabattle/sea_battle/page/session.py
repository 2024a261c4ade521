"""The sessions of a game of Sea Battle and of a hunt, what they share, and the news in words."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import takewhile
from typing import Any

import numpy as np

from seabattle.play.battle import BattleSession, Replacement, WhyThere, unknown_mover
from seabattle.play.kind import Level
from seabattle.play.match import Foe, Mover
from seabattle.play.replay import TakeSeat
from seabattle.play.session import Session
from seabattle.play.wire import Ending, GameSnapshot
from seabattle.screens.background import LATER
from seabattle.screens.screen import Connection, on
from seabattle.screens.wire import Pending, Question, Sea, Struct, Tip
from seabattle.sea.board import Floats, Square, indices
from seabattle.sea.chance import margin
from seabattle.sea.errors import SeaBattleError, counted, flag, listed
from seabattle.sea.heatmap import Heatmap
from seabattle.sea.layout import Layout
from seabattle.sea_battle import Game, Rules
from seabattle.sea_battle.coaching.review import ShotReview, reviewing, why_wasted
from seabattle.sea_battle.evaluation.batch import hard_shots
from seabattle.sea_battle.evaluation.winning import chance_in, shots_left
from seabattle.sea_battle.expert import Expert, lessons_from
from seabattle.sea_battle.explaining import explain
from seabattle.sea_battle.kind import HIDER, HUNT, HUNT_ID, HUNTER, SEA_BATTLE, fleet_of, par_of, variants_of
from seabattle.sea_battle.odds.deductions import proven_water
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.scene import HeatmapScreen, battle_tips, explained_heat, hard_heat, sea
from seabattle.sea_battle.page.study import SeaBattleReplay
from seabattle.sea_battle.page.wire import SeaBattleSea
from seabattle.sea_battle.view import Shot, ShotResult, View, checked_view, latest_shots

_ChangeOfRule = wire.SetFireAgain | wire.SetFleet | wire.SwitchVariant
_SECONDS_TO_DRAW_A_SHOT = 0.04
_STANDARD_TRIALS, _FEWEST_TRIALS = 100, 4
_MOST_SHOTS_LISTED, _MOST_SALVO_HITS_LISTED = 3, 2


class FiringSession(Session[Game], HeatmapScreen):
    """A session in which a player fires at squares, and may mark others as water."""

    def public_sea(self, owner: int) -> wire.SeaBattleSea:
        game = self.match.game
        return sea(game.view(1 - owner), game.layouts[owner] if game.over else None)

    def planned(self, seat: int) -> tuple[Square, ...]:
        """The aims made on the page. Python may have added aims of its own since, and those come first."""
        game, view = self.match.game, self.match.game.view(seat)
        aims = [square for square in self.match.seats[seat].plan or () if not view.fired_at(square)]
        return tuple(aims[: game.salvo_size - len(view.aimed)]) if seat in game.waiting_for else ()

    def planned_view(self, seat: int) -> View:
        """What this seat knows, with the squares that it has aimed at so far."""
        return reduce(View.aiming_at, self.planned(seat), self.match.game.view(seat))

    def counted_view(self, who: Connection, board: str) -> View | None:
        seat = who.own_seat
        if not self.heatmap(seat):
            return None
        return self.match.game.view(1 - seat) if board == "own" else self.planned_view(seat)

    def news(self, seat: int, ending: Ending | None) -> str:
        """This seat's latest shot, the answer to it so far, and what happens next."""
        game, foe = self.match.game, self.foe(seat)
        if ending and game.resigned is not None:
            return f"{ending.reason} The enemy fleet is revealed."
        view, salvo = game.view(seat), game.rules.salvo
        answer = [*takewhile(lambda shot: shot.seat != seat, reversed(game.moves))][::-1]
        sentences = []
        if view.history and salvo:
            sentences.append(f"You {_salvo(latest_shots(view), 'the')}.")
        elif view.history:
            sentences.append(_own_shot(view, explain=self.match.seats[seat].help.tips))
        if answer:
            sentences.append(f"{foe.opening} {_salvo(answer, 'your') if salvo else _answer(answer)}.")
        if game.over:
            sentences.append("You win!" if game.winner == seat else "You lose.")
        elif game.turn != seat:
            sentences.append(f"{foe.opening} is aiming…")
        elif salvo:
            sentences.append(_aiming(self.planned_view(seat), game.salvo_size))
        elif not view.history:
            sentences.append("Your turn: fire at a square of Enemy waters.")
        else:
            sentences.append("Your turn." if answer else "Fire again.")
        return " ".join(sentences)

    def _before_firing(self, who: Connection, command: wire.FireShot | wire.ToggleAim) -> Question | None:
        match, seat = self.match, who.own_seat
        if match.phase != "battle" or seat not in match.game.waiting_for:
            return None
        view = match.game.view(seat)
        aim = view.rules.square(command.square)
        if aim in self.planned(seat) or view.fired_at(aim):
            return None
        if aim in match.seats[seat].pencilled:
            reason = f"You marked {aim} as water"
        elif match.seats[seat].help.tutor and (proof := why_wasted(view, aim)):
            reason = proof
        else:
            return None
        verb = "Aim" if view.rules.salvo else "Fire"
        return Question(f"{reason}. {verb} there anyway?", f"{verb} anyway", "Choose again", about_move=True)

    @on(wire.FireShot, ask=_before_firing)
    def fire(self, who: Connection, command: wire.FireShot) -> None:
        if (view := self.match.game.view(who.own_seat)).aimed:
            view.check(command.square)  # Else, accepting a taken square would tell that the salvo wins.
        self.make_move(who, command.square)

    @on(wire.Pencil)
    def pencil(self, who: Connection, command: wire.Pencil) -> None:
        """A drag may cross squares that have been fired at. Those stay as they are."""
        view, marked = self.match.game.view(who.own_seat), self.match.seats[who.own_seat].pencilled
        squares = {square for square in map(view.rules.square, command.squares) if not view.fired_at(square)}
        self.match.pencil(who.own_seat, marked | squares if command.value else marked - squares)


class SeaBattleSession(BattleSession[Game], FiringSession):
    kind, replay_type = SEA_BATTLE, SeaBattleReplay

    def seat_scene(self, who: Connection) -> wire.SeaBattleSnapshot:
        match, seat, state = self.match, who.own_seat, self.match_state(who)
        game, help = match.game, match.seats[seat].help
        mine, theirs = self.planned_view(seat), game.view(1 - seat)
        own, enemy = sea(theirs, game.layouts[seat]), sea(mine, game.layouts[1 - seat] if game.over else None)
        if state.heatmap and not game.over:
            level = self.bot and self.kind.with_present_memory(self.bot, game.rules)
            own.heat = self.heat(f"own {seat}", state.heatmap, theirs, level, is_next=match.level == "hard")
            enemy.heat = self.heat(f"enemy {seat}", state.heatmap, mine, level)
        if isinstance(answer := self.why_on_show(seat), WhyThere):
            own = answer.sea
        return wire.SeaBattleSnapshot(
            status=self.urgent_status(who) or self.news(seat, state.ending),
            match=state,
            tips=self._tips(seat) if help.tips and not game.over else None,
            own=own,
            enemy=enemy,
            fire_again=game.rules.fire_again,
            variant=fleet_of(game.rules),
            variants=variants_of(game.rules),
            salvo_size=game.salvo_size if game.rules.salvo and match.started and game.turn == seat else 0,
            win_chance=self._win_bar(seat) if state.heatmap and match.phase == "battle" else None,
            tutor=help.tutor,
            learnt=self._learnt() if who.is_owner else "",
        )

    def _tips(self, seat: int) -> list[Tip]:
        if self.match.started:
            return battle_tips(self.planned_view(seat))
        rules, layout = self.match.game.rules, self.match.game.layouts[seat]
        verdict = self.background.get(f"hiding {seat}", _hiding_verdict, rules, layout, queue=LATER)
        opening = count_map(View(rules)).counts
        exposed = max(layout, key=lambda ship: np.mean([opening[square] for square in ship.squares]))
        text = (
            f"{verdict if isinstance(verdict, str) else 'Hard is trying out this layout…'} Hard looks in "
            f"open water first, and your {exposed.name} lies most in the open. Edges and corners last "
            "longer, but spreading out adds nothing more. Any layout can be found quickly."
        )
        return [Tip("Hiding", text, "danger", indices(exposed.squares, rules), sea="own")]

    def _win_bar(self, seat: int) -> wire.WinChance | Pending | None:
        """No map waits for it, and it lets the page draw the shot first."""
        game, slot = self.match.game, f"win chance {seat}"
        race = (game.view(0), game.view(1)), game.turn, seat
        chance = self.background.get(slot, chance_in, *race, queue=LATER, delay=_SECONDS_TO_DRAW_A_SHOT)
        return wire.WinChance(round(chance, 3)) if isinstance(chance, float) else chance

    def ending_reason(self, game: Game, seat: int, foe: Foe) -> str:
        if game.winner == seat:
            return f"You sank the whole enemy fleet in {counted(game.moves_made(seat), 'shot')}."
        return f"{foe.opening} sank your fleet in {counted(game.moves_made(1 - seat), 'shot')}."

    def explain_move(self, game: Game, seat: int, number: int, mover: Mover) -> WhyThere:
        view, square = game.view(seat).before(number), game.view(seat).history[number].square
        then = sea(view, game.layouts[1 - seat], latest=False)
        note = f"The board before the shot at {square}."
        then.aims = indices([square], game.rules)
        if level := mover.level:
            why = level.explained(explain, view)
            then.heat, text = explained_heat(why, note), why.about(square)
            then.noted = indices([rival], game.rules) if (rival := why.runner_up(square)) else []
        else:
            counts = count_map(view).counts
            by_hard = f"Hard would have counted {counts[square]} on {square}, and at most {counts.max()}."
            then.heat, text = hard_heat(view, note), f"{unknown_mover(mover)} {by_hard}"
        return WhyThere(lambda: _for_python(view, level), then, f"Why {square}? {text}", view)

    def counted_view(self, who: Connection, board: str) -> View | None:
        if board == "own" and isinstance(answer := self.why_on_show(who.own_seat), WhyThere):
            return checked_view(answer.view)
        return super().counted_view(who, board)

    @on(wire.SetTutor)
    def set_tutor(self, who: Connection, command: wire.SetTutor) -> None:
        self.set_help(who, tutor=flag(command.value, "tutor"))

    @property
    def expert(self) -> Expert:
        expert: Expert = self.computer.levels["expert"].bot
        return expert

    def _learnt(self) -> str:
        rules = self.match.game.rules
        fleets = self.expert.fleets_seen(rules)
        seen = f"It remembers {counted(len(fleets), 'fleet')} of yours."
        if not fleets:
            return f"{seen} It learns from finished games."
        if self.match.level != "expert":
            return f"{seen} Choose Expert to see what it makes of that."
        lessons = self.background.get("habits", lessons_from, rules, fleets)
        if not isinstance(lessons, tuple):
            return seen
        return f"{seen} {' '.join(lessons) or 'It has found no habit.'}"

    def _before_forgetting(self, *_: object) -> Question:
        return Question("Erase all that Expert has learnt about your hiding?", "Yes, erase it", "Keep it")

    @on(wire.Forget, ask=_before_forgetting)
    def forget(self, *_: object) -> None:
        self.expert.forget()

    # A salvo's aims wait in the seat's plan, where they are secret and can be undone

    @on(wire.ToggleAim, ask=FiringSession._before_firing)
    def toggle_aim(self, who: Connection, command: wire.ToggleAim) -> None:
        match, seat = self.match, who.own_seat
        aims_left, plan = self._aims_left(seat), self.planned(seat)
        if (aim := match.game.rules.square(command.square)) in plan:
            match.plan(seat, tuple(other for other in plan if other != aim))
            return
        match.game.view(seat).check(aim)
        if not aims_left:
            shots = counted(match.game.salvo_size, "shot")
            raise SeaBattleError(f"You have only {shots}. Press Fire salvo, or tap an aim to take it back.")
        match.plan(seat, (*plan, aim))

    @on(wire.FireSalvo)
    def fire_salvo(self, who: Connection, _: object) -> None:
        if aims_left := self._aims_left(who.own_seat):
            raise SeaBattleError(f"Aim at {counted(aims_left, 'more square')} of Enemy waters first.")
        for square in self.planned(who.own_seat):
            self.make_move(who, square)

    def _aims_left(self, seat: int) -> int:
        self.match.require_battle()
        if seat not in self.match.waiting_for:
            raise SeaBattleError("It is not your turn yet.")
        return self.match.game.salvo_size - len(self.planned_view(seat).aimed)

    # Changing a rule, which deals both fleets afresh (S14)

    def _before_dealing_afresh(self, _: Connection, command: _ChangeOfRule) -> Question | None:
        match = self.match
        if match.phase != "setup" or command.applied_to(match.game.rules) == match.game.rules:
            return None
        if guest := self.joined_guest:
            lost = f"both yours and {guest.name or 'your friend'}'s"
        elif any(seat.arranged or seat.ready for seat in match.seats):
            lost = "the one that you have arranged too"
        else:
            return None
        return Question(f"Changing this rule deals the fleets afresh, {lost}. Change it?", "Yes, deal afresh")

    def _deal_afresh(self, _: Connection, command: _ChangeOfRule) -> Replacement[Game] | None:
        old = self.match
        if (rules := command.applied_to(old.game.rules)) == old.game.rules:
            return None
        if old.phase != "setup":
            what = "Hit = fire again" if isinstance(command, wire.SetFireAgain) else "The rules"
            raise SeaBattleError(f"{what} can change only during set-up. Press New game first.")
        dealt = self.deal_again(old, rules, (None, None), old.game.starter)
        dealt.new.rules_changed = True
        return dealt

    @on(
        wire.SetFireAgain, wire.SetFleet, wire.SwitchVariant, ask=_before_dealing_afresh, prepare=_deal_afresh
    )
    def change_rules(self, who: Connection, _: object, dealt: Replacement[Game] | None) -> None:
        if dealt and self.match is dealt.old and self.match.phase == "setup":
            self.open(dealt.new)
            rules = dealt.new.game.rules
            if rules.layout_key != self.preferences.rules.layout_key:
                self.preferences.fleets = None, None
            self.preferences.rules = rules


def _for_python(view: View, level: Level | None) -> Heatmap | Floats:
    """What `w.why()` gives."""
    if level and type(level.bot) is Expert:
        return level.bot.heatmap(view)
    return level.heatmap(view).values if level and level.has_heatmap else count_map(view)


def _hiding_verdict(rules: Rules, layout: Layout) -> str:
    """It plays fewer games where each costs more, so that the tip stays prompt."""
    cost = (rules.rows * rules.cols / 100) ** 2 * max(len(rules.fleet) / 5, 1)
    games = int(np.clip(_STANDARD_TRIALS / cost, _FEWEST_TRIALS, _STANDARD_TRIALS))
    own = hard_shots(View(rules), [layout] * games, np.random.default_rng(0))
    usual = _usual_lifetime(rules, 10 * games)
    return f"Hard needs {own.mean():.0f} ± {np.ceil(margin(own)):.0f} shots to sink this layout{usual}."


@lru_cache(maxsize=16)
def _usual_lifetime(rules: Rules, games: int) -> str:
    try:
        return f", and about {shots_left(View(rules), games=games).mean:.0f} for a random one"
    except SeaBattleError:  # The board is too crowded to draw so many layouts.
        return ""


# The news in words


def _aiming(view: View, size: int) -> str:
    if len(view.aimed) == size:
        return "Press Fire salvo, or tap an aim to take it back."
    if view.aimed:
        return f"Aim at {counted(size - len(view.aimed), 'more square')}."
    return f"Your turn: aim at {counted(size, 'square')}{'' if view.history else ' of Enemy waters'}."


def _own_shot(view: View, explain: bool) -> str:
    shot = view.history[-1]
    if shot.struck:
        return f"{shot.square}: you {'sank' if shot.ship else 'hit'} the {shot.struck}!"
    if shot.result == ShotResult.HIT:
        return f"{shot.square}: hit!"
    reason = explain and proven_water(view.before(len(view.history) - 1)).get(shot.square)
    return f"A wasted miss: {reason}." if reason else f"{shot.square}: miss."


def _answer(shots: Sequence[Shot]) -> str:
    if len(shots) <= _MOST_SHOTS_LISTED:
        return listed(_told(shot, "your") for shot in shots)
    last = f"{'missed at' if shots[-1].result == ShotResult.MISS else 'hit'} {shots[-1].square}"
    return f"hit {counted(len(_hits(shots)), 'time')}{_losses(shots, 'your')}, and last {last}"


def _salvo(shots: Sequence[Shot], whose: str) -> str:
    """The board marks every square of the salvo, so its misses are only counted."""
    hits = _hits(shots)
    if len(shots) == 1:
        return _told(shots[0], whose)
    if not hits:
        return f"missed with {'both' if len(shots) == 2 else f'all {len(shots)}'} shots"
    if len(hits) > _MOST_SALVO_HITS_LISTED:
        return f"hit with {len(hits)} of {len(shots)} shots{_losses(shots, whose)}"
    if not any(shot.ship for shot in hits):
        return f"hit {listed(_told(shot, whose).removeprefix('hit ') for shot in hits)}"
    return listed(_told(shot, whose) for shot in hits)


def _told(shot: Shot, whose: str) -> str:
    if shot.struck:
        return f"{'sank' if shot.ship else 'hit'} {whose} {shot.struck} at {shot.square}"
    return f"{'missed at' if shot.result == ShotResult.MISS else 'hit'} {shot.square}"


def _hits(shots: Sequence[Shot]) -> list[Shot]:
    return [shot for shot in shots if shot.result != ShotResult.MISS]


def _losses(shots: Sequence[Shot], whose: str) -> str:
    sunk = [shot.ship.name for shot in shots if shot.ship]
    return f", sinking {whose} {listed(sunk)}" if sunk else ""


WORKING = "…"
"""The value of a figure that is being worked out."""


class Figure(Struct):
    """One number of the end screen."""

    name: str
    value: str
    meaning: str


class HuntRecord(Struct):
    """What a notebook adds to a hunt of the owner's own."""

    title: str
    standing: str
    """Whether the hunt counts."""
    figures: list[Figure]
    shared: str
    """The result to copy, once there is one."""


class HuntSnapshot(GameSnapshot, tag=HUNT_ID, kw_only=True):
    enemy: SeaBattleSea
    figures: list[Figure]
    """Empty until the end."""
    record: HuntRecord | None = None


class HuntReplay(SeaBattleReplay):
    kind, sides = HUNT, ("enemy",)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        _require_hunter(self.seat)

    def sea(self, shooter: int) -> Sea:
        return super().sea(shooter) if shooter == HUNTER else sea(self.view(HIDER))

    def _result(self) -> str:
        outcome = "sank the fleet in" if self.game.winner == HUNTER else "stopped after"
        return f"{self.names[HUNTER]} {outcome} {counted(len(self.game.moves), 'shot')}."

    def take_seat(self, _: Connection, command: TakeSeat) -> None:
        _require_hunter(command.value)


def _require_hunter(seat: object) -> None:
    if seat != HUNTER:
        raise SeaBattleError("Nobody fires back in a hunt, so it has only the hunter's side: seat 0.")


class HuntSession(FiringSession):
    """Nothing shows the fleet before it is sunk."""

    kind, replay_type = HUNT, HuntReplay

    def seat_scene(self, who: Connection) -> HuntSnapshot:
        state, game = self.match_state(who), self.match.game
        view, enemy, figures = game.view(HUNTER), self.public_sea(HIDER), []
        status = "Sink the hidden fleet in as few shots as you can. Nobody fires back."
        if game.over:  # Not before, since par tells something of the fleet.
            par = self.background.get("par", par_of, game.rules, game.layouts[HIDER], queue=LATER)
            review = self.background.get("review", reviewing, view, queue=LATER)
            state.ending, figures = _ending(game, par), _figures(game, par, review)
            status = state.ending.reason
        elif view.history:
            status = self.news(HUNTER, None)
        if state.heatmap and not game.over:
            enemy.heat = self.heat("enemy", state.heatmap, view)
        return HuntSnapshot(
            status=status,
            match=state,
            tips=battle_tips(view) if state.tips and not game.over else None,
            enemy=enemy,
            figures=figures,
        )


def _ending(game: Game, par: float | Pending | None) -> Ending:
    shots, verdict = counted(len(game.moves), "shot"), ""
    if game.winner != HUNTER:
        return Ending("lost", "Given up", f"You gave up after {shots}. The fleet is revealed.")
    if isinstance(par, float):
        over = round(len(game.moves) - round(par, 1), 1)
        verdict = f", {abs(over):g} {'over' if over > 0 else 'under'} par" if over else ", level with par"
    return Ending("won", "Fleet sunk", f"You sank the fleet in {shots}{verdict}.")


def _figures(game: Game, par: float | Pending | None, review: ShotReview | Pending | None) -> list[Figure]:
    luck = skill = WORKING
    if isinstance(review, ShotReview) and not review._ungraded:
        luck = f"{review.luck:+.1f}".replace("-", "−")
        skill = "–" if review.skill is None else f"{review.skill:.0%}"
    hards = f"{par:.1f}" if isinstance(par, float) else WORKING
    return [
        Figure("Shots", str(len(game.moves)), "The fewer the better."),
        Figure("Par", hards, "The shots that the computer's Hard level takes on this fleet, on average."),
        Figure("Luck", luck, "How many more hits you got than your shots' probabilities promised."),
        Figure("Skill", skill, "It is 100% if you always fired at the likeliest square."),
    ]
