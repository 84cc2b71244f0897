"""The editable confusion matrix."""
