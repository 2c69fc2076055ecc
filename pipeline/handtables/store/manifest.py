"""datapackage.json and SHA256SUMS: what was built, from which code, with which checksums."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from handtables.store.folder import Folder, file_sha256, text_sha256
from handtables.store.schema import Table

FORMAT_VERSION = 1
PACKAGE_NAME = "handtables"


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


def _resources_sha256(descriptors: object) -> str:
    return text_sha256(json.dumps(descriptors, sort_keys=True))


def render(folder: Folder, manifest: Manifest) -> dict[Path, str]:
    """The text of datapackage.json and of SHA256SUMS."""
    resources = [manifest[name] for name in sorted(manifest)]
    descriptors = [resource.descriptor for resource in resources]
    package = {
        "name": PACKAGE_NAME,
        "title": "Exact lookup tables for mahjong and poker",
        "format_version": FORMAT_VERSION,
        "resources_sha256": _resources_sha256(descriptors),
        "resources": descriptors,
    }
    text = json.dumps(package, indent=2) + "\n"
    sums = [f"{resource.sha256}  {folder.parquet(resource.name).name}\n" for resource in resources]
    sums.append(f"{text_sha256(text)}  {folder.manifest.name}\n")
    return {folder.manifest: text, folder.checksums: "".join(sums)}


def read(folder: Folder) -> Manifest:
    try:
        package = json.loads(folder.manifest.read_bytes())
        version, descriptors = package["format_version"], package.get("resources")
    except (FileNotFoundError, NotADirectoryError):
        raise folder.fault(f"no tables are built: {folder.manifest} is missing") from None
    except (ValueError, KeyError, TypeError):
        raise folder.fault(f"{folder.manifest} is damaged") from None
    if version != FORMAT_VERSION:
        raise folder.fault(
            f"the tables in {folder.path} have format version {version}, and this handtables "
            f"reads version {FORMAT_VERSION}"
        )
    if package.get("resources_sha256") != _resources_sha256(descriptors):
        raise folder.fault(f"{folder.manifest} is damaged: its checksum has changed")
    return {descriptor["name"]: Resource(descriptor) for descriptor in descriptors}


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
