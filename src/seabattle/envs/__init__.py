"""Both games as environments for reinforcement learning. Importing this registers them with Gymnasium.

>>> import gymnasium, seabattle.envs
>>> env = gymnasium.make("seabattle/SeaBattle-v0")
>>> batch = gymnasium.make_vec("seabattle/SeaBattle-v0", num_envs=1024)
>>> duel = gymnasium.make("seabattle/Armada-v0", opponent="hard")
"""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"seabattle.envs needs {error.name}, which comes with the extra `rl`. "
        'Install it with: pip install "seabattle[rl]", or in a clone: pip install ".[rl]"',
        name=error.name,
    ) from error

from seabattle.envs.armada_envs import armada_env
from seabattle.envs.policies import as_bot, observe

__all__ = ["armada_env", "as_bot", "observe"]

gymnasium.register(
    "seabattle/SeaBattle-v0",
    entry_point="seabattle.envs.sea_battle_envs:SeaBattleEnv",
    vector_entry_point="seabattle.envs.sea_battle_envs:SeaBattleBatch",
)
gymnasium.register("seabattle/Armada-v0", entry_point="seabattle.envs.armada_envs:ArmadaGymEnv")
