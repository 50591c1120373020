"""Files by key, in a folder or in S3-compatible storage."""

import contextlib
import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
from pyarrow import fs

# Files being written. Whatever a killed process leaves here is swept up.
UNFINISHED = "unfinished"


class Blobs:
    def __init__(self, location: str | Path) -> None:
        if isinstance(location, Path) or "://" not in location:
            location = Path(location).resolve().as_uri()
        self._files, self._root = fs.FileSystem.from_uri(location)
        self._is_local = isinstance(self._files, fs.LocalFileSystem)

    @contextlib.contextmanager
    def writing(self, key: str) -> Iterator[BinaryIO]:
        """The blob appears whole or not at all, and is on disk when the block ends."""
        if self._is_local:
            with _replacing(Path(self._path(key)), Path(self._path(UNFINISHED))) as file:
                yield file
            return
        try:
            with self._files.open_output_stream(self._path(key), compression=None) as file:
                yield file
        except BaseException:
            # Closing an S3 stream commits whatever was written.
            self.delete(key)
            raise

    def put(self, key: str, content: bytes) -> None:
        with self.writing(key) as file:
            file.write(content)

    def take(self, key: str, path: Path) -> None:
        """Store a finished file: by moving it, or else, as between disks, by copying it."""
        if self._is_local:
            try:
                _publish(path, Path(self._path(key)))
                return
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
        with path.open("rb") as source, self.writing(key) as blob:
            shutil.copyfileobj(source, blob, 2**22)

    def open(self, key: str) -> pa.NativeFile:
        path = self._path(key)
        return pa.memory_map(path) if self._is_local else self._files.open_input_file(path)

    def get(self, key: str) -> bytes | None:
        try:
            with self._files.open_input_file(self._path(key)) as file:
                return bytes(file.read())
        except FileNotFoundError:
            return None

    def delete(self, key: str) -> None:
        """Delete a blob or, if `key` ends in a slash, a folder. It need not exist."""
        remove = self._files.delete_dir if key.endswith("/") else self._files.delete_file
        with contextlib.suppress(FileNotFoundError):
            remove(self._path(key))

    def list(self, folder: str) -> dict[str, float]:
        """The key of each blob below `folder`, with the time when it was written."""
        selector = fs.FileSelector(self._path(folder), allow_not_found=True, recursive=True)
        return {
            info.path.removeprefix(self._path("")): info.mtime_ns / 1e9
            for info in self._files.get_file_info(selector)
            if info.is_file
        }

    def _path(self, key: str) -> str:
        return f"{self._root.rstrip('/')}/{key}"


@contextlib.contextmanager
def _replacing(path: Path, drafts: Path) -> Iterator[BinaryIO]:
    draft = _folder(drafts) / secrets.token_hex(8)
    try:
        with draft.open("wb") as file:
            yield file
        _publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _publish(draft: Path, path: Path) -> None:
    sync(draft)
    draft.replace(_folder(path.parent) / path.name)
    sync(path.parent)


def _folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
