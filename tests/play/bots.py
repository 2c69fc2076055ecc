"""A small outside bot: `python bots.py HABIT FOLDER SEAT`. It throws back every tile that it draws.

It and its child each leave a file with their process id in the folder.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

habit, folder, seat = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
child = subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
for number in (os.getpid(), child.pid):
    (folder / f"{number}.pid").touch()

for count, line in enumerate(sys.stdin):
    last = [event for event in json.loads(line) if event["type"] != "dora"][-1]
    answer = {"type": "none"}
    if last["type"] == "tsumo" and last["actor"] == seat:
        answer = {"type": "dahai", "actor": seat, "pai": last["pai"], "tsumogiri": True}
    if count == 3:
        if habit == "crashes":
            sys.exit("out of tiles")
        time.sleep(600 * (habit == "hangs"))
        odd = {
            "cheats": {"type": "hora"},
            "babbles": "hello",
            "fumbles": {"type": "pon", "pai": []},
        }
        answer = odd.get(habit, answer)
    print(json.dumps(answer), flush=True)
