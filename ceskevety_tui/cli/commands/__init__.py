"""One module for each subcommand of `ceskevety`. `cli/main.py` registers them."""
