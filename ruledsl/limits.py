"""Every limit in one place. Each is far above real games, and docs/limits.md lists them."""

FILE_BYTES = 500_000
SHEET_BYTES = 5_000_000
SHEET_ROWS = 2_500
SHEET_COLUMNS = 100
UNPACKED_BYTES = 20_000_000
UNPACKING_SECONDS = 30
RECORD_BYTES = 200_000_000
FILES = 50
WORDS_IN_A_LINE = 1_000
NESTING = 40
VALUE_DEPTH = 100
CALL_DEPTH = 60
RULE_FORMS = 5_000
PLAYERS = 100
CARDS = 2_000
PILES = 5_000
DIE_FACES = 1_000
DICE_IN_A_ROLL = 1_000
KEYS = 200
GROUPS_IN_A_SEARCH = 20_000
LIST_LENGTH = 10_000
NUMBER = 10**15
LISTED_VALUES = 1_000_000
ERRORS_SHOWN = 30
PROBLEMS_FOUND = 300
VALUES_IN_A_SWEEP = 50

# Larger rules are played by the interpreter, unless the native engine is asked for.
INSTRUCTIONS_COMPILED = 30_000

# A step is about one instruction of the compiled rules.
STEPS_BETWEEN_DECISIONS = 2_000_000
STEPS_IN_A_GAME = 100_000_000
# Charging each turn, skip and decision makes one counter bound both kinds of endless game.
STEPS_FOR_A_MOVE = 500

# How many picks of several things are tried when a choice opens, and by a bot that has found none yet.
PICKS_TRIED_AT_FIRST = 5_000
PICKS_TRIED_AT_MOST = 200_000
STEPS_IN_A_SEARCH = 100_000_000
# The usual `--max-states`.
STATES_FOR_ODDS, STATES_FOR_BEST_PLAY = 6_000_000, 20_000_000
GAMES_IN_A_BATCH = 100_000
