"""Every metric as a record, and how one is measured."""
