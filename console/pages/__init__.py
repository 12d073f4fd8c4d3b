"""One module for each part of the console. `site` says how to add one."""
