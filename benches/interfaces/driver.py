"""The Python driver of run.py, which describes its input and output."""

import json
import sys
from time import perf_counter_ns

import rado

logic = rado.load(*sys.argv[1:])
for line in sys.stdin:
    repeats, request = line.split(" ", 1)
    arguments = json.loads(request)
    method = getattr(logic, arguments.pop("query"))
    reply, times = method(**arguments), []
    for _ in range(int(repeats)):
        began = perf_counter_ns()
        method(**arguments)
        times.append(perf_counter_ns() - began)
    print(min(times, default=0), json.dumps(reply), flush=True)
