"""The largest input that is accepted. Lengths are in characters."""

MAX_USER_LENGTH = 255
MAX_ITEM_LENGTH = 8192
# Folding can turn one character into 12 bytes, and a PostgreSQL B-tree entry holds about 2,700.
MAX_TAG_LENGTH = 200
MAX_TITLE_LENGTH = 4096
MAX_TEXT_LENGTH = 100_000
MAX_LABEL_LENGTH = 200
MAX_TAGS_PER_POST = 1000
MAX_TAGS_PER_MERGE = 1000
MAX_BATCH = 1000
MAX_REPLACE = 100_000
MAX_PAGE = 1000
MAX_UPLOAD_BYTES = 256 * 2**20

# Files to import
MAX_UNPACKED_BYTES = 16 * 2**30
MAX_PACKING_RATIO = 200
# JSON documents and bookmark HTML are held in memory, and so is the text of a workbook.
MAX_DOCUMENT_BYTES = 128 * 2**20
MAX_WORKBOOK_BYTES = 512 * 2**20
MAX_CELL_CHARACTERS = 10_000_000
MAX_COLUMNS = 500
MAX_FOLDER_DEPTH = 50
MAX_RECORD_DEPTH = 4
MAX_LISTED_REJECTIONS = 100
