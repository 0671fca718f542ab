"""Start trtllm-serve only if its config will load: python launch.py MODEL CONFIG [FLAGS...]"""

import os
import sys

import cgconfig

model, config, *flags = sys.argv[1:]
report = cgconfig.validate(config, args=flags, release="1.4", model=model if os.path.isdir(model) else None)
for finding in report.findings:
    print(finding, file=sys.stderr)
if not report.ok:
    sys.exit(1)
os.execvp("trtllm-serve", ["trtllm-serve", model, "--config", config, *flags])
