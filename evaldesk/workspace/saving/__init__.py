"""What is kept on disk: the `.evaldesk` format, and the import dialog's answers."""
