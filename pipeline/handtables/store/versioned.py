"""A JSON manifest with a format version. Each kind of folder declares its own."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from handtables.errors import TablesError
from handtables.store.folder import text_sha256
from handtables.support import atomic


@dataclass(frozen=True)
class ManifestFormat:
    versions: tuple[int, ...]  # All are read, and the last is written.
    missing: str = ""  # What a missing file means. Without this it reads as empty.
    checked: str = ""  # The field, if any, whose checksum is kept as FIELD_sha256.
    sort_keys: bool = False  # For the checksum only.
    indent: int | None = None

    def _checksum(self, fields: dict[str, Any]) -> dict[str, str]:
        text = json.dumps(fields.get(self.checked), sort_keys=self.sort_keys)
        return {f"{self.checked}_sha256": text_sha256(text)} if self.checked else {}

    def text(self, **fields: Any) -> str:
        """The order of the fields is fixed, since `verify` compares bytes."""
        first = {key: fields.pop(key) for key in ("name", "title") if key in fields}
        last = {self.checked: fields.pop(self.checked)} if self.checked else {}
        whole = first | {"format_version": self.versions[-1]} | fields | self._checksum(last) | last
        return json.dumps(whole, indent=self.indent) + "\n"

    def write(self, path: Path, workshop: Path, /, **fields: Any) -> None:
        atomic.write_text(path, self.text(**fields), workshop)

    def read(
        self, path: Path, fault: Callable[[str], TablesError] | None, discard: str = ""
    ) -> dict[str, Any]:
        """`fault` adds the way out of a missing or damaged file; with None, that reads as empty.

        Another version is always refused. `discard` is a command that gets rid of it.
        """
        try:
            fields: dict[str, Any] = json.loads(path.read_bytes())
            if (version := fields["format_version"]) not in self.versions:
                raise TablesError(
                    f"{path.parent} has format version {version}, and this handtables reads "
                    f"version {' or '.join(map(str, self.versions))}. Upgrade handtables"
                    + (f", or run `{discard}`." if discard else ".")
                )
            if self._checksum(fields).items() <= fields.items():
                return fields
            problem = f"{path} is damaged: its checksum has changed"
        except (FileNotFoundError, NotADirectoryError):
            problem = self.missing and f"{self.missing}: {path} is missing"
        except (ValueError, KeyError, TypeError):
            problem = f"{path} is damaged"
        if problem and fault:
            raise fault(problem)
        return {}
