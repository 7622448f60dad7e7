"""Backups. One is a zip file around an SQLite database, whichever database the site uses.

So an old backup is brought up to date by the same migrations as an old site.
"""
