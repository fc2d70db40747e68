"""The storage format of language packs: locating, reading, upgrading and writing them."""
