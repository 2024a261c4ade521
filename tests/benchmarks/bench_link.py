"""Thirty games of Armada at once from one process, each stored after every round."""

import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np

import seabattle as sb
from tests.benchmarks.timing import in_ms, timed
from tests.support.friend import Friend
from tests.support.pages import click

GAMES, ROUNDS = 30, 10
SECONDS_BETWEEN_CLICKS = 0.3


def aims(number):
    return [f"{column}{number % 8 + 1}" for column in "ABC"]


def play(seed, url):
    friend, rng, seconds = Friend(url), np.random.default_rng(seed), []
    friend.send("name", value="Bob")
    friend.send("start")
    for number in range(ROUNDS):
        for command in [
            *({"do": "order", "kind": "fire", "square": aim} for aim in aims(number)),
            {"do": "send"},
        ]:
            time.sleep(rng.exponential(SECONDS_BETWEEN_CLICKS))
            seconds.append(timed(friend.send, **command))
        while friend.state["orders"]["round"] == number + 1 and not friend.state["over"]:
            friend.receive()
    return seconds


def friends(urls):
    with ThreadPoolExecutor(GAMES) as pool:
        return np.concatenate(list(pool.map(play, range(GAMES), urls)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, ProcessPoolExecutor(1, get_context("spawn")) as others:
        os.environ["SEABATTLE_HOME"] = home
        hosts = [sb.Armada(fleet="E1-H1 E3-G3 E5-F5 A8-B8") for _ in range(GAMES)]
        playing = others.submit(friends, [host.invite() for host in hosts])
        while not playing.done():
            for host in hosts:
                if host.state["phase"] == "setup":
                    click(host, "start")
                elif not host.game.has_sent(0):
                    click(host, "send", sure=True)
            time.sleep(0.1)
        print(f"{len(playing.result()):,} replies: {in_ms(playing.result())}")
        played = [
            [[str(order.square) for order in sent[1]] for sent in past.game.moves] for past in sb.past_games()
        ]
        whole = sum(orders == list(map(aims, range(ROUNDS))) for orders in played)
        print(f"games stored with every order: {whole} of {GAMES}")
