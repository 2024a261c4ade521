"""Changing the level, the help, the pace or a name. A choice goes into the preferences and the match."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from seabattle.play.events import Changed, Renamed
from seabattle.play.levels import Level, name_of
from seabattle.play.names import checked_name, name_key
from seabattle.play.notices import Notice
from seabattle.play.preferences import Help
from seabattle.play.scoring import POINTS
from seabattle.sea.duel import PLAYER
from seabattle.sea.errors import SeaBattleError, checked_bot, flag, one_of

if TYPE_CHECKING:
    from seabattle.play.session import Session


class Choices:
    def __init__(self, session: Session[Any]) -> None:
        self._session = session
        self.levels = session.kind.levels()
        """The built-in levels, and the user's own bot if one has been given."""

    @property
    def heatmaps(self) -> tuple[str, ...]:
        session = self._session
        if session.level.has_heatmap and not session.match.against_friend:
            return (*session.kind.heatmaps, "bot")
        return session.kind.heatmaps

    def heatmap(self, seat: int) -> str | None:
        """The name of the heatmap on show."""
        help = self._session.match.help[seat]
        if not help.heatmap:
            return None
        return help.map_name if help.map_name in self.heatmaps else self.heatmaps[0]

    def set_level(self, level: object) -> None:
        name = self._add_bot(level) if callable(level) else level
        session = self._session
        session.preferences.level = session.match.level = one_of(
            name, "level, unless it is a bot,", self.levels
        )
        session.set_notice(Notice.BOT_MISSING, None)
        session.emit(Changed())

    def set_pace(self, pace: object) -> None:
        self._session.preferences.pace = one_of(pace, "pace", self._session.kind.paces)

    def set_heatmap(self, seat: int, heatmap: object) -> None:
        if isinstance(heatmap, str):
            name = one_of(heatmap, "heatmap, unless True or False,", self.heatmaps)
            self._set_help(seat, heatmap=True, map_name=name)
        else:
            self._set_help(seat, heatmap=flag(heatmap, "heatmap"))

    def set_tips(self, seat: int, tips: object) -> None:
        self._set_help(seat, tips=flag(tips, "tips"))

    def set_tutor(self, seat: int, tutor: object) -> None:
        self._set_help(seat, tutor=flag(tutor, "tutor"))

    def allow_help(self, allowed: bool) -> None:
        match = self._session.match
        if match.against_friend:
            match.help_allowed = allowed
            if not allowed:
                match.help = [Help(), Help()]
            self._session.emit(Changed())

    def set_name(self, seat: int, given: object) -> None:
        session, name = self._session, checked_name(given)
        unnamed = not session.opponent.name(seat) or (seat == PLAYER and session.match.needs_name)
        if session.match.phase != "setup" and not unnamed:
            raise SeaBattleError("A name can change only during set-up.")
        other = session.match.names[1 - seat]
        if name_key(name) == name_key(other):
            raise SeaBattleError(f"The other player is called {other}. Choose another name.")
        session.opponent.named(seat, name)
        if seat == PLAYER:
            session.preferences.name = name
        session.emit(Renamed(seat))

    def _set_help(self, seat: int, **changes: Any) -> None:
        session, match = self._session, self._session.match
        help = replace(match.help[seat], **changes)
        if help.any and not match.help_allowed:
            raise SeaBattleError("Against a friend, help is off unless the host allows it for both.")
        match.help[seat] = help
        if seat == PLAYER:
            session.preferences.help = replace(session.preferences.help, **changes)
        session.emit(Changed())

    def _add_bot(self, bot: object) -> str:
        """The bot's name as a level. A user's bot takes the place of their last one."""
        for level in self.levels.values():
            if level.bot is bot:
                return level.name
        name = name_of(checked_bot(bot, "level"))
        if name in POINTS:
            name = f"my {name}"
        self.levels = {each: level for each, level in self.levels.items() if level.built_in}
        self.levels[name] = Level(name, bot)
        return name
