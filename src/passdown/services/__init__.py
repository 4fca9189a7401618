"""One module for each thing that a person asks for. The command line, the screen and the hooks all call these."""
