"""Where a large table lies, and its manifest: which parts are built, with which checksums."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from handtables.errors import TablesError
from handtables.store.folder import Folder
from handtables.store.schema import LargeTable
from handtables.store.versioned import ManifestFormat

# The values of a table's partition columns.
Partition = tuple[int, ...]

FILE_ROWS = 1 << 23
FILES = "[0-9][0-9][0-9].parquet"


@dataclass(frozen=True)
class Part:
    """The rows of one partition. Their keys are consecutive, `FILE_ROWS` to a file."""

    first_key: int
    rows: int
    # By file.
    sizes: list[int]
    checksums: list[str]

    @property
    def keys(self) -> range:
        return range(self.first_key, self.first_key + self.rows)


def file_keys(keys: range) -> list[range]:
    return [keys[start : start + FILE_ROWS] for start in range(0, len(keys), FILE_ROWS)]


def file_name(number: int) -> str:
    return f"{number:03}.parquet"


def is_shelved(path: Path) -> bool:
    """Whether this is, or would be taken for, a large table's file or its manifest."""
    if path.match(f"*=*/{FILES}"):
        return Folder(next(up for up in path.parents if "=" not in up.name)).workshop.is_dir()
    return path.suffix == ".json" and path.is_file() and any(path.parent.glob(f"*=*/**/{FILES}"))


@dataclass(frozen=True)
class Shelf:
    folder: Folder
    table: LargeTable

    @property
    def path(self) -> Path:
        return self.folder.path / self.table.command

    @property
    def manifest(self) -> Path:
        return self.path / f"{self.table.name}.json"

    @property
    def workshop(self) -> Path:
        """Its own, since a build of the other tables empties theirs."""
        return Folder(self.path).workshop

    @property
    def pattern(self) -> str:
        """Matches its files, from `path` on."""
        return "".join(f"{name}=*/" for name in self.table.partitions) + FILES

    def place(self, partition: Partition) -> Path:
        pairs = zip(self.table.partitions, partition, strict=True)
        return self.path.joinpath(*(f"{name}={value}" for name, value in pairs))

    def command(self, words: str) -> str:
        return self.folder.command(f"{self.table.command} {words}")

    def fault(self, problem: str, partition: Partition = ()) -> TablesError:
        """With the command that builds this partition, or all that begin like it."""
        options = "".join(map(" {} {}".format, self.table.options, partition))
        return TablesError(f"{problem}. Run `{self.command('build' + options)}`.")

    @property
    def _format(self) -> ManifestFormat:
        return ManifestFormat((self.table.version,), checked="parts", indent=1)

    def record(self, parts: Mapping[Partition, Part]) -> None:
        listed = [{"partition": own, **asdict(parts[own])} for own in sorted(parts)]
        columns = {column.name: column.description for column in self.table.columns}
        about = {"name": self.table.name, "description": self.table.description, "columns": columns}
        self._format.write(self.manifest, self.workshop, **about, parts=listed)

    def parts(self, mending: bool = False) -> dict[Partition, Part]:
        """What is built. A damaged manifest is an error, or lists nothing if `mending`."""
        fault = None if mending else self.fault
        listed = self._format.read(self.manifest, fault, self.command("remove")).get("parts", [])
        return {tuple(entry.pop("partition")): Part(**entry) for entry in listed}

    def not_built(self, partition: Partition = ()) -> TablesError:
        what = ", ".join(map("{}={}".format, self.table.partitions, partition))
        problem = f"the {self.table.title or self.table.command} is not built in {self.folder.path}"
        return self.fault(f"{problem} for {what}" if what else problem, partition)

    def files(self) -> list[Path]:
        """For readers of Parquet, which check no checksums. A missing file is an error."""
        files = []
        for partition, part in self.parts().items():
            for number, size in enumerate(part.sizes):
                files.append(file := self.place(partition) / file_name(number))
                if not file.is_file() or file.stat().st_size != size:
                    raise self.fault(f"{file} is missing or cut short", partition)
        if not files:
            raise self.not_built()
        return files
