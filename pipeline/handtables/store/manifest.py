"""datapackage.json and SHA256SUMS: what was built, from which code, with which checksums."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from handtables.store.folder import Folder, file_sha256, text_sha256
from handtables.store.schema import Table
from handtables.store.versioned import ManifestFormat

FORMAT_VERSION = 1
PACKAGE_NAME, TITLE = "handtables", "Exact lookup tables for mahjong and poker"


@dataclass(frozen=True)
class Resource:
    """One built table, as its Frictionless descriptor."""

    descriptor: dict[str, Any]

    @staticmethod
    def describe(table: Table, file: Path, rows: int, fingerprint: str) -> "Resource":
        fields = [
            {
                "name": column.name,
                "type": column.type.frictionless,
                "description": column.description,
            }
            for column in table.columns
        ]
        return Resource(
            {
                "name": table.name,
                "type": "table",
                "path": file.name,
                "format": "parquet",
                "mediatype": "application/vnd.apache.parquet",
                "description": table.description,
                "hash": f"sha256:{file_sha256(file)}",
                # No missing values: the empty pattern is an empty string.
                "schema": {"fields": fields, "primaryKey": list(table.key), "missingValues": []},
                # The size is here because Frictionless fails a Parquet file on its own `bytes`.
                PACKAGE_NAME: {
                    "rows": rows,
                    "bytes": file.stat().st_size,
                    "fingerprint": fingerprint,
                },
            }
        )

    @property
    def name(self) -> str:
        return str(self.descriptor["name"])

    @property
    def sha256(self) -> str:
        return str(self.descriptor["hash"]).removeprefix("sha256:")

    @property
    def size(self) -> int:
        return int(self.descriptor[PACKAGE_NAME]["bytes"])

    @property
    def rows(self) -> int:
        return int(self.descriptor[PACKAGE_NAME]["rows"])

    @property
    def fingerprint(self) -> str:
        return str(self.descriptor[PACKAGE_NAME]["fingerprint"])

    def fits(self, table: Table) -> bool:
        """Whether it has the columns that are declared today."""
        return [f["name"] for f in self.descriptor["schema"]["fields"]] == table.column_names

    def problem(self, folder: Folder) -> str | None:
        """Why the file is not the one that was built, or None."""
        file = folder.parquet(self.name)
        found = file_sha256(file)
        if found == self.sha256:
            return None
        return f"{file} is " + ("damaged: its checksum has changed" if found else "missing")


Manifest = dict[str, Resource]


def _format() -> ManifestFormat:
    missing = "no tables are built"
    return ManifestFormat((FORMAT_VERSION,), missing, checked="resources", sort_keys=True, indent=2)


def render(folder: Folder, manifest: Manifest, version: str | None) -> dict[Path, str]:
    """The text of datapackage.json and of SHA256SUMS."""
    resources = [manifest[name] for name in sorted(manifest)]
    descriptors = [resource.descriptor for resource in resources]
    told = {"version": version} if version else {}
    text = _format().text(name=PACKAGE_NAME, title=TITLE, **told, resources=descriptors)
    sums = [f"{resource.sha256}  {folder.parquet(resource.name).name}\n" for resource in resources]
    sums.append(f"{text_sha256(text)}  {folder.manifest.name}\n")
    return {folder.manifest: text, folder.checksums: "".join(sums)}


def read(folder: Folder) -> Manifest:
    package = _format().read(folder.manifest, folder.fault, discard=folder.command("build"))
    return {descriptor["name"]: Resource(descriptor) for descriptor in package["resources"]}


def release(folder: Folder) -> str | None:
    """The one that last built the folder. Those before 0.4.0 did not say."""
    return _format().read(folder.manifest, folder.fault).get("version")


def foreign_files(folder: Folder) -> list[Path]:
    """Files with the manifest's names that something else wrote."""
    found = []
    try:
        package = json.loads(folder.manifest.read_bytes())
        # Either mark will do, so that a damaged manifest is still recognised.
        if package.get("name") != PACKAGE_NAME and "resources_sha256" not in package:
            found.append(folder.manifest)
    except (OSError, ValueError, AttributeError):
        pass
    if folder.checksums.is_file() and (found or not folder.manifest.exists()):
        sums = folder.checksums.read_bytes()
        if sums and folder.manifest.name.encode() not in sums:
            found.append(folder.checksums)
    return found
