"""The database's seal: its checksum as a build left it, and what it was built from."""

from pathlib import Path

from handtables.store.folder import Folder, file_sha256


def seal_path(folder: Folder) -> Path:
    """SHA256SUMS leaves the database out, since users may add their own tables."""
    return folder.workshop / "database.seal"


def seal_text(folder: Folder, stamp: str) -> str:
    return f"{file_sha256(folder.database)} {stamp}"


def is_sealed(folder: Folder, stamp: str = "") -> bool:
    """Whether the database is byte for byte what a build wrote, from this stamp if one is given."""
    seal = seal_path(folder)
    return seal.is_file() and seal.read_bytes().startswith(seal_text(folder, stamp).encode())
