"""How much the ledger takes. Past a limit, a refusal names it and nothing is stored."""

NAME_LENGTH = 60
NOTE_LENGTH = 200
PLAYERS_IN_SESSION = 20
OPEN_TABLES_IN_GATHERING = 10
PEOPLE_IN_GATHERING = 60
ROUNDS_IN_SESSION = 5_000
MOVES_IN_ROUND = 1_000
AMOUNT = 10**12
STAKE = 10**9
#: What a player can win or lose in one round of the score pad, in points and in money.
SCORE = 10**12
#: All the files of one upload, or a backup.
UPLOAD_BYTES = 520_000_000
SESSION_FILE_BYTES = 20_000_000
FILES_IN_ZIP = 50_000
SESSION_FILE_DEPTH = 20
#: The fullest session, with every hand's cards, has about 350,000.
SESSION_FILE_VALUES = 500_000
#: More than a browser's storage holds.
TAPS_IN_HAND_OVER = 10_000
VALUES_IN_TAPS = 1_000_000
SHEET_BYTES = 20_000_000
SHEET_ROWS = 100_000
SHEET_COLUMNS = 200
PICTURE_BYTES = 30_000_000
PICTURE_PIXELS = 50_000_000
PHOTO_PIXELS = 65_000_000
#: Of any balance. Sums of these stay far within 64 bits, and a script's numbers hold one exactly.
BALANCE = 10**15
