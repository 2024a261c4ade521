"""Where the ships can be: deductions, Hard's count and the exact odds."""
