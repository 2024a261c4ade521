"""The circumstances of one game, and the points that a win in it pays (A22)."""

from dataclasses import dataclass, field
from uuid import uuid4

POINTS = {"easy": 10, "medium": 20, "hard": 40, "expert": 60, "friend": 30}
FROM_CODE = "it was played from code"


@dataclass
class Sitting:
    id: str = field(default_factory=lambda: uuid4().hex)
    revision: int = 0
    """How many times it has been stored."""
    faced: list[str] = field(default_factory=list)
    """Each level chosen during the battle, the present one last; or "friend"."""
    assisted: list[bool] = field(default_factory=lambda: [False, False])
    clicked: bool = False
    """Whether any move was made on a page."""
    unpaid: str | None = None
    """Why it pays nothing, if it does not."""

    def face(self, opponent: str) -> None:
        self.faced = [*(other for other in self.faced if other != opponent), opponent]

    def void(self, reason: str) -> None:
        self.unpaid = self.unpaid or reason

    def points(self, winner: int) -> int:
        full = 0 if self.unpaid or not self.clicked else POINTS.get(self.weakest, 0)
        return full // 2 if self.assisted[winner] else full

    @property
    def weakest(self) -> str:
        return min(self.faced, key=lambda opponent: POINTS.get(opponent, 0), default="")

    def verdict(self, winner: int) -> str:
        if not self.points(winner):
            usual = "only the built-in levels and friends pay" if self.clicked else "no move was played"
            return f"No points: {self.unpaid or usual}."
        beaten = "a friend" if self.weakest == "friend" else self.weakest.title()
        halved = ", halved for help" if self.assisted[winner] else ""
        return f"{self.points(winner)} points for beating {beaten}{halved}."
