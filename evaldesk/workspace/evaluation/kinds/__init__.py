"""The four kinds of evaluation, and how a workspace's kind is resolved."""
