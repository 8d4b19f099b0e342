"""A reader for each format that can be imported. They block, so the importer runs them in a thread."""
