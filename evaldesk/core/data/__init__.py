"""What is judged: predictions, classes and the confusion matrix."""
