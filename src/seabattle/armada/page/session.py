"""The session of a game of Armada: planning orders, sending them, and asking about the admiral's."""

from seabattle.armada.bots import Admiral
from seabattle.armada.coaching import tips
from seabattle.armada.game import Game
from seabattle.armada.kind import ARMADA, KIND_ID
from seabattle.armada.odds.tracker import forecast
from seabattle.armada.page import scene
from seabattle.armada.page.plan import Planning, SendOrders, TakeBack, ToggleOrder, edited, planning_state
from seabattle.armada.page.study import ArmadaReplay
from seabattle.armada.rules import FLEET_SQUARES, ROUNDS, RULES, Orders
from seabattle.armada.view import Report, View
from seabattle.play.battle import BattleSession, WhyThere, unknown_mover
from seabattle.play.match import By, Foe, Match, Mover
from seabattle.play.wire import GameSnapshot
from seabattle.screens.screen import Connection, on
from seabattle.screens.wire import Pending, Question, Struct, Tip
from seabattle.sea.board import indices
from seabattle.sea.errors import SeaBattleError, counted, listed

_TIME_OUT = "Time ran out, so your plan was sent as it stood."


class LogEntry(Struct):
    own: str
    enemy: str


class ArmadaSnapshot(GameSnapshot, tag=KIND_ID, kw_only=True):
    own: scene.ArmadaSea
    enemy: scene.ArmadaSea
    orders: Planning
    log: list[LogEntry]


class ArmadaSession(BattleSession[Game]):
    kind, replay_type = ARMADA, ArmadaReplay

    def seat_scene(self, who: Connection) -> ArmadaSnapshot:
        """Until the end, this is made from the seat's view alone."""
        match, background, seat = self.match, self.background, who.own_seat
        state = self.match_state(who)
        game, view, battle = match.game, match.game.view(seat), match.phase == "battle"
        own = scene.own_sea(view)
        enemy = scene.enemy_sea(view, game.view(1 - seat).ships if game.over else None)
        advice: list[Tip] | Pending | None = None
        if match.seats[seat].help.tips and not game.over:
            advice = (background.get(f"tips {seat}", _tips, view) or []) if battle else []
        if state.heatmap and not game.over:
            # From the player's view: from its own, a bot could draw its fleet.
            if state.heatmap == "bot" and (level := self.bot):
                enemy.heat = background.get(f"enemy {seat}", scene.level_heat, level, view, queue=level.queue)
            else:
                enemy.heat = background.get(f"enemy {seat}", scene.enemy_heat, view, state.heatmap)
            own.heat = background.get(f"own {seat}", scene.own_heat, view, state.heatmap)
        if isinstance(answer := self.why_on_show(seat), WhyThere):
            own = answer.sea
        timed_out = [at for at, mover in enumerate(match.seats[seat].movers) if mover.by is By.CLOCK]
        waiting = game.has_sent(seat)
        if state.ending:
            status = f"{state.ending.title}. {state.ending.reason}"
        elif waiting:
            status = f"Your orders are sent. Waiting for {self.foe(seat)}…"
        else:
            status = _before_round(view, self.foe(seat), len(view.reports) - 1 in timed_out)
        return ArmadaSnapshot(
            status=self.urgent_status(who) or status,
            match=state,
            tips=advice,
            own=own,
            enemy=enemy,
            orders=planning_state(view, plan_of(match, seat) if battle else (), battle and not waiting),
            log=[_log_entry(report, at in timed_out) for at, report in enumerate(view.reports)],
        )

    def public_sea(self, owner: int) -> scene.ArmadaSea:
        """The shots at it, whose results both sides learn, but not the shooter's sonar (A15)."""
        game = self.match.game
        sea = scene.enemy_sea(game.view(1 - owner), game.view(owner).ships if game.over else None)
        sea.pings = []
        return sea

    def require_planning(self, seat: int) -> None:
        self.match.require_battle()
        if self.match.game.has_sent(seat):
            raise SeaBattleError("Your orders for this round are sent, and they are final.")

    @on(ToggleOrder, TakeBack)
    def edit_plan(self, who: Connection, command: ToggleOrder) -> None:
        match, seat = self.match, who.own_seat
        self.require_planning(seat)
        match.plan(seat, edited(match.game.view(seat), plan_of(match, seat), command))

    def _before_empty_round(self, who: Connection, _: object) -> Question | None:
        match, seat = self.match, who.own_seat
        if match.phase != "battle" or match.game.has_sent(seat) or plan_of(match, seat):
            return None
        empty = "You have planned no orders. Send an empty round?"
        return Question(empty, "Yes, send it", "Keep planning", about_move=True)

    @on(SendOrders, ask=_before_empty_round)
    def send_orders(self, who: Connection, _: object) -> None:
        self.require_planning(who.own_seat)
        self.make_move(who, plan_of(self.match, who.own_seat))

    def ending_reason(self, game: Game, seat: int, foe: Foe) -> str:
        view = game.view(seat)
        taken, dealt = view.damage_taken, view.damage_dealt
        if taken == dealt == FLEET_SQUARES:
            return f"Both fleets went down in round {view.round}."
        if dealt == FLEET_SQUARES:
            return f"You sank the whole enemy fleet in round {view.round}."
        if taken == FLEET_SQUARES:
            return f"{foe.opening} sank your fleet in round {view.round}."
        if taken == dealt:
            return f"After {ROUNDS} rounds each side had {counted(taken, 'square')} hit."
        return (
            f"After {ROUNDS} rounds the less damaged fleet wins. "
            f"You took {counted(taken, 'hit')}, and {foe} took {dealt}."
        )

    def explain_move(self, game: Game, seat: int, number: int, mover: Mover) -> WhyThere:
        """The admiral's own belief holds its sonar answers, so it is kept back until the end."""
        views = game.views_by_round()[number]
        belief = forecast(views[seat]) if game.over else forecast(views[1 - seat], own=True)
        aims = [shot.square for shot in game.view(1 - seat).reports[number].incoming]
        if mover.level is None:
            use = unknown_mover(mover)
        elif isinstance(mover.level.bot, Admiral):
            use = f"{mover.level.title} also values what a shot tells it, and may know more from its sonar."
        else:
            use = f"{mover.level.title} does not aim by this map."
        known = "all that the enemy knew" if game.over else "the enemy's earlier shots"
        note = f"Before round {number + 1}, {'with' if game.over else 'without'} any sonar of the enemy's."
        then = scene.own_sea(views[1 - seat])
        then.heat, then.aims = scene.heat(belief, note), indices(aims, RULES)
        odds = "The enemy fired no shot."
        if aims:
            chances = listed(f"{belief.chances[aim]:.0%} on {aim}" for aim in aims)
            odds = f"Going by {known}, the probability of a hit was {chances}."
        return WhyThere(lambda: belief, then, f"{odds} {use} After the game, Review gives its reasons.")


def plan_of(match: Match[Game], seat: int) -> Orders:
    """The orders that this seat has sent for the open round, or else those that it has planned."""
    return match.game.sent.get(seat, match.seats[seat].plan or ())


def _tips(view: View) -> list[Tip]:
    return [
        Tip(tip.title, tip.text, "danger", indices(tip.squares, RULES), sea="own")
        if tip.own
        else Tip(tip.title, tip.text, "aim", indices(tip.squares, RULES), sea="enemy")
        for tip in tips(view)
    ]


def _before_round(view: View, foe: Foe, timed_out: bool) -> str:
    if not view.reports:
        return (
            "Spend 3 points: tap Enemy waters to aim, or one of your ships to move it. Then send your orders."
        )
    report = view.reports[-1]
    wreckage = {square for ship in report.lost for square in ship.squares}
    harm = [f"sank your {listed(ship.name for ship in report.lost)}"] if report.lost else []
    if hits := [square for square, result in report.incoming if result == "hit" and square not in wreckage]:
        harm.append(f"hit you at {listed(hits)}")
    answer = ", and ".join(harm) or "did no damage"
    late = [_TIME_OUT] if timed_out else []
    return " ".join([*late, *scene.findings(report), f"{foe.opening} {answer}.", f"Plan round {view.round}."])


def _log_entry(report: Report, timed_out: bool) -> LogEntry:
    losses = [f"Your {ship.name} sank." for ship in report.lost]
    return LogEntry(
        own=f"{_TIME_OUT if timed_out else ''} {scene.own_news(report)}".strip(),
        enemy=" ".join([scene.results(report.incoming) if report.incoming else "No shots.", *losses]),
    )
