"""Writers: images, spreadsheets and reports."""
