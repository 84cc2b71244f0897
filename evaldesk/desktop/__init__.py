"""What evaldesk needs of the desktop: a display, and an icon to double-click. None of it imports Qt."""
