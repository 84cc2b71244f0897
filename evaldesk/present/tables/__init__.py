"""Tables, as descriptions that the window and the exports lay out."""
