"""python mine_templates.py FILE: drain3 with its defaults. Prints the number of lines that it took in."""

import sys

from drain3 import TemplateMiner
from drain3.template_miner_config import TemplateMinerConfig

miner = TemplateMiner(config=TemplateMinerConfig())
with open(sys.argv[1], errors="replace") as log:
    for line in log:
        miner.add_log_message(line.rstrip("\n"))
print(miner.drain.get_total_cluster_size())
