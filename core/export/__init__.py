"""Results as files: a spreadsheet, a report and a script."""
