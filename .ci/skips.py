"""Fail on a skipped test whose reason is not expected: `skips.py REPORT REASON...`.

REPORT is from pytest's `--junitxml`. Each REASON is a regular expression for a whole reason.
"""

import re
import sys
from collections import Counter
from xml.etree import ElementTree

report, *expected = sys.argv[1:]
# Where a whole file is skipped, the message is the same for all, and the reason is in the text.
reasons = Counter(
    skip.text if skip.get("message") == "collection skipped" else skip.get("message")
    for skip in ElementTree.parse(report).iter("skipped")
)
for reason, count in reasons.items():
    print(f"{count} skipped: {reason}")
if odd := [why for why in reasons if not any(re.fullmatch(each, why) for each in expected)]:
    sys.exit("\n".join(["These reasons to skip a test are not expected here:", *odd]))
