"""Reads the files of word processors: DOCX, Word 2003 XML, ODT and RTF."""
