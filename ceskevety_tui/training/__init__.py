"""Builds language packs, starting from `build.train_pack`. Only `pointer` and `syntax` need PyTorch."""
