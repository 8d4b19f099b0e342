"""Export and import: the file formats, and the operations that read and write them."""
