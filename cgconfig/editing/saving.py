"""Replace a file so that, whenever the process dies, it is either the old one or the new one."""

import errno
import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path


def save(file: str, old: bytes, new: bytes) -> None:
    """Raises OSError, naming `file`, if it is read-only or no longer holds `old`."""
    try:
        _replace(Path(os.path.realpath(file)), old, new)
    except OSError as error:
        raise OSError(error.errno, f"not changed: {error.strerror}", file) from None


def _replace(path: Path, old: bytes, new: bytes) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file")
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):  # renaming over it would succeed
        raise OSError(errno.EACCES, "it is read-only")
    descriptor, temporary = tempfile.mkstemp(prefix=".cgconfig-", suffix=".tmp", dir=path.parent)
    try:
        with open(descriptor, "wb") as stream:
            stream.write(new)
            stream.flush()
            with suppress(PermissionError, AttributeError):  # only root can give a file away, and not on Windows
                os.chown(temporary, status.st_uid, status.st_gid)
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
            os.fsync(descriptor)
        if path.read_bytes() != old:
            raise OSError(errno.EAGAIN, "something else wrote to it meanwhile")
        os.replace(temporary, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
