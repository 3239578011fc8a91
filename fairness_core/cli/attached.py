"""A dashboard that lasts as long as the program that started it: `FOLDER FILE [OPTION]...`.

However that program ends, our input closes. The server then stops, and FOLDER is removed.
"""

import os
import shutil
import signal
import sys
import threading

from fairness_core.cli import main


def _stop_with_the_input() -> None:
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGINT)


if __name__ == "__main__":
    folder, *arguments = sys.argv[1:]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    threading.Thread(target=_stop_with_the_input, daemon=True).start()
    try:
        sys.exit(main(["serve", *arguments, "--no-browser"]))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
