"""The backup file: a manifest and a database, each under the zip format's checksum."""

import errno
import json
import os
import shutil
import zipfile
import zlib
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.version import get_version_tuple

from judging import __version__

MANIFEST = "evalsite-backup.json"
DATABASE = "site.sqlite3"
LONGEST_MANIFEST = 2**16
# What zipfile and json raise between them, depending on which byte is wrong.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    RuntimeError,
    TypeError,
    ValueError,
)
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_backup(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


def pack(database: Path, path: Path) -> None:
    """`path` appears whole or not at all. It must be on the same disk as `database`."""
    draft = database.with_name("backup.zip")
    draft.touch(mode=0o600)
    manifest = {"version": __version__, "made_at": timezone.now().isoformat(timespec="seconds")}
    with draft.open("wb") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            archive.write(database, DATABASE)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def unpack(path: Path, folder: Path) -> Path:
    """The backup's database, as a file in `folder`."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                with archive.open(MANIFEST) as manifest:
                    check_version(json.loads(manifest.read(LONGEST_MANIFEST))["version"])
                check_room(archive.getinfo(DATABASE).file_size, folder)
                return Path(archive.extract(DATABASE, folder))
        except (*DAMAGE, OSError) as error:
            if isinstance(error, OSError) and error.errno in NO_ROOM:
                raise
            raise ValidationError(
                f"{path} is damaged, or is not a file written by `evalsite backup` ({error})."
            ) from error


def check_version(version: str) -> None:
    if get_version_tuple(version) > get_version_tuple(__version__):
        raise ValidationError(
            f"This backup is from Evalsite {version}, and this is {__version__}. Upgrade first."
        )


def check_room(size: int, folder: Path) -> None:
    if size > shutil.disk_usage(folder).free:
        raise ValidationError(f"Unpacking needs {size // 10**6:,} MB free in {folder.parent}.")
