"""Cases as files for people and tools outside the console: a report, a spreadsheet and STIX."""
