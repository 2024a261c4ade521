"""The session of a game of Armada: planning orders, sending them, and asking about the admiral's."""

from seabattle.armada.game import Game
from seabattle.armada.kind import ARMADA
from seabattle.armada.odds.tracker import forecast
from seabattle.armada.page import wire
from seabattle.armada.page.plan import order_of, plan_of, toggled
from seabattle.armada.page.replay import ArmadaReplay
from seabattle.armada.page.scene import heat, own_sea, public_sea, scene
from seabattle.play.battle import BattleSession, WhyThere, unknown_mover
from seabattle.play.match import Mover
from seabattle.play.session import mover_of
from seabattle.screens.screen import Connection, on
from seabattle.screens.wire import Question
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.placements import indices


class ArmadaSession(BattleSession[Game]):
    kind, replay_type = ARMADA, ArmadaReplay

    def seat_scene(self, who: Connection) -> wire.ArmadaSnapshot:
        return scene(self, who)

    def public_sea(self, owner: int) -> wire.ArmadaSea:
        return public_sea(self.match.game, owner)

    def require_planning(self, seat: int) -> None:
        self.match.require_battle()
        if self.match.game.has_sent(seat):
            raise SeaBattleError("Your orders for this round are sent, and they are final.")

    @on(wire.ToggleOrder)
    def toggle_order(self, who: Connection, command: wire.ToggleOrder) -> None:
        match, seat = self.match, who.own_seat
        self.require_planning(seat)
        match.plan(seat, toggled(match.game.view(seat), plan_of(match, seat), order_of(command)))

    @on(wire.TakeBack)
    def take_back(self, who: Connection, command: wire.TakeBack) -> None:
        if order_of(command) in plan_of(self.match, who.own_seat):
            self.toggle_order(who, command)

    def _before_empty_round(self, who: Connection, _: object) -> Question | None:
        match, seat = self.match, who.own_seat
        if match.phase != "battle" or match.game.has_sent(seat) or plan_of(match, seat):
            return None
        empty = "You have planned no orders. Send an empty round?"
        return Question(empty, "Yes, send it", "Keep planning", about_move=True)

    @on(wire.SendOrders, ask=_before_empty_round)
    def send_orders(self, who: Connection, _: object) -> None:
        self.require_planning(who.own_seat)
        self.match.play(who.own_seat, plan_of(self.match, who.own_seat), mover_of(who))

    def explain_move(self, game: Game, seat: int, number: int, mover: Mover) -> WhyThere:
        """The admiral's own belief holds its sonar answers, so it is kept back until the end."""
        views = game.views_by_round()[number]
        belief = forecast(views[seat]) if game.over else forecast(views[1 - seat], own=True)
        shots = game.view(1 - seat).reports[number].incoming
        chances = listed(f"{belief.chances[square]:.0%} on {square}" for square, _ in shots)
        if mover.level is None:
            use = unknown_mover(mover)
        elif hasattr(mover.level.bot, "plans"):
            use = f"{mover.level.title} also values what a shot tells it, and may know more from its sonar."
        else:
            use = f"{mover.level.title} does not aim by this map."
        known = "all that the enemy knew" if game.over else "the enemy's earlier shots"
        note = f"Before round {number + 1}, {'with' if game.over else 'without'} any sonar of the enemy's."
        then = own_sea(views[1 - seat])
        then.heat, then.aims = heat(belief, note), indices([square for square, _ in shots], game.rules)
        odds = (
            f"Going by {known}, the probability of a hit was {chances}."
            if shots
            else "The enemy fired no shot."
        )
        return WhyThere(lambda: belief, then, f"{odds} {use} After the game, Review gives its reasons.")
