"""The metrics of all the scores, which do not depend on a threshold."""
