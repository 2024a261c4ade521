"""What a widget's user has chosen. A new match starts from these, and opening one leaves them alone."""

from dataclasses import dataclass, field

from seabattle.play.names import DEFAULT_NAME
from seabattle.sea.layout import Layout
from seabattle.sea.waters import Waters


@dataclass(frozen=True)
class Help:
    """What one seat has switched on."""

    heatmap: bool = False
    map_name: str = ""
    """The heatmap last chosen by name. It is remembered while the heatmap is off."""
    tips: bool = False
    tutor: bool = False

    @property
    def any(self) -> bool:
        return self.heatmap or self.tips or self.tutor


@dataclass
class Preferences:
    rules: Waters
    fleet: Layout | None = None
    """The layout that each set-up starts from, if not a random one."""
    level: str = "medium"
    help: Help = field(default_factory=Help)
    pace: str = "normal"
    name: str = DEFAULT_NAME
