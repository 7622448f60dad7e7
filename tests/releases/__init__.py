"""A small site as each release stored it: its SQLite database, its backup, and what it held.

`python -m tests.releases.make` writes the files for this release. Once a release is out, its files
never change.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(path.parent for path in FOLDER.glob("*/backup.zip"))
BACKUPS = [release / "backup.zip" for release in RELEASES]
