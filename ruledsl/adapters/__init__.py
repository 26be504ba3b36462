"""Every rules file as an environment of PettingZoo or a game of OpenSpiel. Each module needs its own library."""
