"""From a source to a report: merge the flags, judge each release, and place the findings."""
