"""Times `exact_map` in whichever version of seabattle is on the path, for `bench_odds` to compare.

Each line in is a JSON list of grids. Each line out has, for each grid, the CPU seconds and the counts.
"""

import json
import sys
import time

import seabattle as sb

for line in sys.stdin:
    answers = []
    for view in map(sb.View.parse, json.loads(line)):
        start = time.process_time()
        heat = sb.exact_map(view)
        answers.append((time.process_time() - start, heat.counts.tolist()))
    print(json.dumps(answers), flush=True)
