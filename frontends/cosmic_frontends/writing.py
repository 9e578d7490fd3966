"""The one way to write a file. The driver has it from `cformc.pipeline.files`."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from cosmic_lang.diagnostics import CformcError, Diagnostic


def write_atomically(path: str | Path, content: str | bytes | Iterator[str]) -> None:
    """Replace a file whole or not at all, with its owner, permissions and links. Missing folders are made."""
    target = Path(os.path.realpath(path))
    pieces = [content] if isinstance(content, str | bytes) else content
    data = (each.encode(errors="backslashreplace") if isinstance(each, str) else each for each in pieces)
    temporary = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        if target.exists() and not target.is_file() and not target.is_dir():
            target.write_bytes(b"".join(data))
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(temporary, "xb") as file:
                file.writelines(data)
                file.flush()
                os.fsync(file.fileno())
            if not target.exists() or _takes_over(temporary, target.stat()):
                temporary.replace(target)
            else:
                target.write_bytes(temporary.read_bytes())
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        cause = f"`{Path(path).parent}` is not a folder" if isinstance(error, FileExistsError) else cause_of(error)
        message = f"cannot write `{path}`: {cause}"
        raise CformcError(Diagnostic("unwritable-file", message, str(path))) from None


def _takes_over(new: Path, old: os.stat_result) -> bool:
    """Give a file another's owner and permissions. Only root may give a file away, so others must write in place."""
    if (new.stat().st_uid, new.stat().st_gid) != (old.st_uid, old.st_gid):
        try:
            os.chown(new, old.st_uid, old.st_gid)
        except PermissionError:
            return False
    new.chmod(stat.S_IMODE(old.st_mode))
    return True


def cause_of(error: Exception) -> str:
    """The system's words for an error, in the style of our messages."""
    return (getattr(error, "strerror", None) or str(error)).lower()
