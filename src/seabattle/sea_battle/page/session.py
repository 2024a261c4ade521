"""The session of a game of Sea Battle, and the part of it that a hunt shares."""

from dataclasses import replace
from typing import Any

from seabattle.play.battle import BattleSession, Replacement, WhyThere, unknown_mover
from seabattle.play.levels import Level
from seabattle.play.match import Mover
from seabattle.play.session import Session, mover_of
from seabattle.screens.screen import Connection, on
from seabattle.screens.wire import Question, Sea
from seabattle.sea.errors import SeaBattleError, counted, flag
from seabattle.sea.placements import indices
from seabattle.sea_battle.coaching.review import why_wasted
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.explaining import explain
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.kind import SEA_BATTLE, with_fleet, with_variant
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.heat import CountingScreen, explained_heat, hard_heat
from seabattle.sea_battle.page.replay import SeaBattleReplay
from seabattle.sea_battle.page.scene import planned, planned_view, public_sea, scene, sea
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View, checked_view

_ChangeOfRule = wire.SetFireAgain | wire.SetFleet | wire.SwitchVariant


class FiringSession(Session[Game], CountingScreen):
    """A session in which a player fires at squares, and may mark others as water."""

    def public_sea(self, owner: int) -> Sea:
        return public_sea(self.match.game, owner)

    def counted_view(self, who: Connection, board: str) -> View | None:
        seat = who.own_seat
        if not self.heatmap(seat):
            return None
        return self.match.game.view(1 - seat) if board == "own" else planned_view(self.match, seat)

    def _before_firing(self, who: Connection, command: wire.FireShot | wire.ToggleAim) -> Question | None:
        match, seat = self.match, who.own_seat
        if match.phase != "battle" or seat not in match.game.waiting_for:
            return None
        view = match.game.view(seat)
        if (aim := view.rules.square(command.square)) in planned(match, seat) or view.fired_at(aim):
            return None
        if aim in match.seats[seat].pencilled:
            reason = f"You marked {aim} as water"
        elif not (reason := (match.seats[seat].help.tutor and why_wasted(view, aim)) or ""):
            return None
        verb = "Aim" if view.rules.salvo else "Fire"
        return Question(f"{reason}. {verb} there anyway?", f"{verb} anyway", "Choose again", about_move=True)

    @on(wire.FireShot, ask=_before_firing)
    def fire(self, who: Connection, command: wire.FireShot) -> None:
        if (view := self.match.game.view(who.own_seat)).aimed:
            view.check(command.square)  # Else, accepting a taken square would tell that the salvo wins.
        self.match.play(who.own_seat, command.square, mover_of(who))

    @on(wire.Pencil)
    def pencil(self, who: Connection, command: wire.Pencil) -> None:
        """A drag may cross squares that have been fired at. Those stay as they are."""
        view, marked = self.match.game.view(who.own_seat), self.match.seats[who.own_seat].pencilled
        squares = {square for square in map(view.rules.square, command.squares) if not view.fired_at(square)}
        self.match.pencil(who.own_seat, marked | squares if command.value else marked - squares)


class SeaBattleSession(BattleSession[Game], FiringSession):
    kind, replay_type = SEA_BATTLE, SeaBattleReplay

    def seat_scene(self, who: Connection) -> wire.SeaBattleSnapshot:
        return scene(self, who)

    def explain_move(self, game: Game, seat: int, number: int, mover: Mover) -> WhyThere:
        return explain_move(game, seat, number, mover)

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

    def _before_forgetting(self, *_: object) -> Question:
        return Question("Erase all that Expert has learnt about your hiding?", "Yes, erase it", "Keep it")

    @on(wire.Forget, ask=_before_forgetting)
    def forget(self, *_: object) -> None:
        self.expert.forget()

    # A salvo's aims wait in the seat's plan, where they are secret and can be undone

    @on(wire.ToggleAim, ask=FiringSession._before_firing)
    def toggle_aim(self, who: Connection, command: wire.ToggleAim) -> None:
        match, seat = self.match, who.own_seat
        aims_left, plan = self._aims_left(seat), planned(match, seat)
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
        for square in planned(self.match, who.own_seat):
            self.match.play(who.own_seat, square, mover_of(who))

    def _aims_left(self, seat: int) -> int:
        self.match.require_battle()
        if seat not in self.match.waiting_for:
            raise SeaBattleError("It is not your turn yet.")
        return self.match.game.salvo_size - len(planned_view(self.match, seat).aimed)

    # Changing a rule, which deals both fleets afresh (S14)

    def _before_dealing_afresh(self, _: Connection, command: _ChangeOfRule) -> Question | None:
        match = self.match
        if match.phase != "setup" or _changed(match.game.rules, command) == match.game.rules:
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
        if (rules := _changed(old.game.rules, command)) == old.game.rules:
            return None
        if old.phase != "setup":
            what = "Hit = fire again" if isinstance(command, wire.SetFireAgain) else "The rules"
            raise SeaBattleError(f"{what} can change only during set-up. Press New game first.")
        return Replacement(
            old, self.dealer.deal_again(old, rules, (None, None), old.game.starter, rules_changed=True)
        )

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


def _changed(rules: Rules, command: _ChangeOfRule) -> Rules:
    if isinstance(command, wire.SetFireAgain):
        return replace(rules, fire_again=command.value)
    if isinstance(command, wire.SetFleet):
        return with_fleet(rules, command.value)
    return with_variant(rules, command.variant, command.value)


def explain_move(game: Game, seat: int, number: int, mover: Mover) -> WhyThere:
    history, level = game.view(seat).history, mover.level
    view, square = game.view(seat).before(number), history[number].square
    then, note = sea(view, game.layouts[1 - seat], latest=False), f"The board before the shot at {square}."
    then.aims = indices([square], game.rules)
    if level is None:
        counts = count_map(view).counts
        then.heat = hard_heat(view, note)
        by_hard = f"Hard would have counted {counts[square]} on {square}, and at most {counts.max()}."
        text = f"{unknown_mover(mover)} {by_hard}"
    else:
        why = level.explained(explain, view)
        then.heat, text = explained_heat(why, note), why.about(square)
        then.noted = indices([rival], game.rules) if (rival := why.runner_up(square)) else []
    return WhyThere(lambda: _for_python(view, level), then, f"Why {square}? {text}", view)


def _for_python(view: View, level: Level | None) -> Any:
    """What `w.why()` gives."""
    if level and type(level.bot) is Expert:
        return level.bot.heatmap(view)
    return level.heatmap(view).values if level and level.has_heatmap else count_map(view)
