"""A room of 200 beside a room of 2, on real sockets. Each student taps once a second."""

import asyncio
import json
import os
import secrets
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import psutil
from tornado.websocket import websocket_connect

import seabattle as sb
from tests.benchmarks.timing import in_ms

SECONDS = {2: 40, 200: 20}
SQUARES = list(map(str, sb.View(sb.SEA_BATTLE).unfired))
ACTIVITIES = {
    "ask": lambda room: room.ask(sb.View(sb.SEA_BATTLE)),
    "hunt": lambda room: room.hunt(),
    "pair": lambda room: room.pair(),
}


async def student(number, url, taps):
    """The seconds that each reply took. In a pair, a tap out of turn is refused, which is a reply too."""
    socket = await websocket_connect(f"{url.replace('http', 'ws', 1)}socket?browser={secrets.token_hex(16)}")
    rng, heard, seconds = np.random.default_rng(number), json.loads(await socket.read_message()), []

    async def send(do, **details):
        heard.pop("reply", None)
        start = time.perf_counter()
        await socket.write_message(json.dumps({"do": do, "tick": heard["state"]["tick"], **details}))
        while "reply" not in heard:
            heard.update(json.loads(await socket.read_message()))
        return time.perf_counter() - start

    await send("name", value=f"Student {number}")
    while heard["state"]["game"] == "lobby":
        heard.update(json.loads(await socket.read_message()))
    await asyncio.sleep(3 + rng.random())
    for square in rng.permutation(SQUARES)[:taps]:
        next_tap = time.monotonic() + 1
        if heard["state"]["game"] == "sea battle":
            await send("hello")  # To catch up with the partner's shots.
        if heard["state"]["game"] == "question":
            seconds.append(await send("give answer", value=square))
        else:
            seconds.append(
                await send("start" if heard["state"]["phase"] == "setup" else "fire", square=square)
            )
        await asyncio.sleep(next_tap - time.monotonic())
    return seconds


def phones(url, size):
    async def everyone():
        return await asyncio.gather(*(student(number, url, SECONDS[size]) for number in range(size)))

    return np.concatenate(asyncio.run(everyone()))


def measure(activity, size, others):
    room, before = sb.Room(f"{activity} {size}"), psutil.Process().memory_info().rss
    tapping = others.submit(phones, room.link, size)
    while len(room.students) < size and not tapping.done():
        time.sleep(0.1)
    ACTIVITIES[activity](room)
    seconds = tapping.result()
    megabytes = (psutil.Process().memory_info().rss - before) / size / 1e6
    room.close()
    return seconds, megabytes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, ProcessPoolExecutor(1, get_context("spawn")) as others:
        os.environ["SEABATTLE_HOME"] = home
        for activity in ACTIVITIES:
            (few, _), (many, megabytes) = (measure(activity, size, others) for size in SECONDS)
            ratio = np.percentile(many, 95) / np.percentile(few, 95)
            print(f"{activity}: 2 students {in_ms(few)}; 200 students {in_ms(many)}")
            print(f"  {ratio:.1f} times at the 95th percentile, and {megabytes:.2f} MB a student", flush=True)
