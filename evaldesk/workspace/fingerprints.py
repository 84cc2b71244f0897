"""The SHA-256 of each source as it was read, whatever has become of its file since."""

import hashlib
from contextlib import suppress

from evaldesk import progress
from evaldesk.load.source import FileSource, MemorySource, Source
from evaldesk.messages import msg


class Fingerprints:
    def __init__(self) -> None:
        self._of_files: dict[FileSource, str] = {}

    def of(self, source: Source) -> str | None:
        """None where the file that was evaluated was gone from the disk before its hash was taken."""
        if isinstance(source, MemorySource):
            return hashlib.sha256(source.data).hexdigest()
        if source not in self._of_files and not source.changed():
            with suppress(OSError):
                digest = _file_hash(source)
                if not source.changed():
                    self._of_files[source] = digest
        return self._of_files.get(source)


def _file_hash(source: FileSource) -> str:
    """Of a folder, the hash of its Parquet parts in order of name."""
    paths = sorted(source.path.rglob("*.parquet")) if source.path.is_dir() else [source.path]
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(2**24):
                progress.report(msg("Taking the fingerprint of “{name}”…", name=source.name))
                digest.update(block)
    return digest.hexdigest()
