"""Lists of files and places that paint their own rows."""
