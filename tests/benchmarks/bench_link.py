"""Thirty games of Armada at once from one process: how long the friends wait for their replies."""

import json
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import websocket

import seabattle as sb
from tests.benchmarks.timing import in_ms

GAMES, ROUNDS = 30, 10
SECONDS_BETWEEN_CLICKS = 0.3


def aims(number):
    return [f"{column}{number % 8 + 1}" for column in "ABC"]


def play(seed, url):
    socket = websocket.create_connection(f"{url.replace('http', 'ws', 1)}socket", timeout=60)
    rng, seconds, heard = np.random.default_rng(seed), [], json.loads(socket.recv())

    def send(do, **details):
        heard.pop("reply", None)
        start = time.perf_counter()
        socket.send(json.dumps({"do": do, "id": "1", "tick": heard["state"]["tick"], **details}))
        while "reply" not in heard:
            heard.update(json.loads(socket.recv()))
        return time.perf_counter() - start

    def wait_for_a_move_after(tick):
        while heard["state"]["tick"] == tick:
            heard.update(json.loads(socket.recv()))

    send("name", value="Bob")
    send("start")
    while heard["state"]["phase"] == "setup":
        heard.update(json.loads(socket.recv()))
    for number in range(ROUNDS):
        tick = heard["state"]["tick"]
        for command in [
            *({"do": "order", "kind": "fire", "square": aim} for aim in aims(number)),
            {"do": "send"},
        ]:
            time.sleep(rng.exponential(SECONDS_BETWEEN_CLICKS))
            seconds.append(send(**command))
        wait_for_a_move_after(tick)
    return seconds


def friends(urls):
    with ThreadPoolExecutor(GAMES) as pool:
        return [each for own in pool.map(play, range(GAMES), urls) for each in own]


def click(host, do):
    message = {"do": do, "id": "1", "tick": host.state["tick"], "sure": True}
    host.comm.handle_msg({"content": {"data": {"method": "custom", "content": message}}, "buffers": []})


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
                    click(host, "send")
            time.sleep(0.1)
        played = [
            [[str(order.square) for order in sent[1]] for sent in past.game.moves] for past in sb.past_games()
        ]
        whole = sum(orders == list(map(aims, range(ROUNDS))) for orders in played)
        seconds = playing.result()
        print(f"{len(seconds):,} replies, {in_ms(seconds)}; {whole} games stored with every order")
        for host in hosts:
            host.close()
