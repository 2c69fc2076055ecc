"""A stand-in for gimite's mjai server, written from its description of the protocol.

It sends one event a line to one client and wants one answer to each. The game is a recorded one.
"""

import json
import socket
import threading
from contextlib import contextmanager, suppress

HELLO = {"type": "hello", "protocol": "mjsonp", "protocol_version": 3}


def as_sent(events, seat):
    """The seat's id, only its own tiles, and the scores only in the results."""
    for event in events:
        if event["type"] == "start_game":
            event = {"type": "start_game", "id": seat, "names": list("ABCD")}
        elif event["type"] == "start_kyoku":
            hands = [hand if at == seat else ["?"] * 13 for at, hand in enumerate(event["tehais"])]
            event = {key: value for key, value in event.items() if key != "scores"}
            event["tehais"] = hands
        elif event["type"] == "tsumo" and event["actor"] != seat:
            event = event | {"pai": "?"}
        yield event


@contextmanager
def serving(events, room="default"):
    """Gives its address, and the list that gets the answers. It hangs up after the last."""
    answers = []

    def serve():
        line, _ = server.accept()
        with suppress(OSError), line, line.makefile("rw") as stream:
            for event in [HELLO, *events]:
                print(json.dumps(event), file=stream, flush=True)
                if event["type"] == "error" or not (answer := stream.readline()):
                    return
                answers.append(json.loads(answer))
                if event is HELLO and answers[0]["room"] != room:
                    error = {"type": "error", "message": f"No such room. Available room: {room}"}
                    print(json.dumps(error), file=stream, flush=True)
                    return

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(100)
        thread = threading.Thread(target=serve)
        thread.start()
        yield f"mjsonp://127.0.0.1:{server.getsockname()[1]}", answers
        thread.join()
