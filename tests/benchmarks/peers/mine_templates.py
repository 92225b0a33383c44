"""python mine_templates.py FILE: drain3 on a log. Prints the number of lines that it took in.

It has its defaults, and a mask for container ids. Without that, each fresh id can become a template of its own, and
its cost grows as the square of their number.
"""

import sys

from drain3 import TemplateMiner
from drain3.masking import MaskingInstruction
from drain3.template_miner_config import TemplateMinerConfig

config = TemplateMinerConfig()
config.masking_instructions = [MaskingInstruction("[0-9a-f]{64}", "ID")]
miner = TemplateMiner(config=config)
with open(sys.argv[1], errors="replace") as log:
    for line in log:
        miner.add_log_message(line.rstrip("\n"))
print(miner.drain.get_total_cluster_size())
