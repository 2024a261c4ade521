"""A Jupyter server extension that tells the page which cells it may run unasked."""

from pathlib import Path

from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from seabattle.launch.lab.first_game import first_games
from seabattle.launch.lab.shadows import shadowing_modules


class FirstGames(APIHandler):
    @authenticated
    def get(self) -> None:
        folder = Path(self.contents_manager.root_dir)
        self.finish({"cells": first_games(), "shadows": shadowing_modules(folder)})


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(app: ServerApp) -> None:
    app.web_app.add_handlers(".*", [(url_path_join(app.base_url, "seabattle/first-games"), FirstGames)])
