"""The Textual app. Modules that load NumPy or a model are imported only inside worker threads.

Each view is a package: `browse`, `playground` (Try), `compare` and `practice`. The views depend on `base`, `dialogs`,
`widgets` and `formatting`, each of which imports only from the packages after it.
"""
