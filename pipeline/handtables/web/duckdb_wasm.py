"""DuckDB for the browser, from npm. Nothing of it is kept in this project."""

import json
import subprocess
import tarfile
from pathlib import Path
from tempfile import gettempdir

from handtables.support.atomic import drafts

PACKAGES = "@duckdb/duckdb-wasm@1.32.0", "apache-arrow@17.0.0"
NPM_SECONDS = 300
# Both come as CommonJS, and DuckDB requires only Arrow. This spares the site a bundler.
AS_A_MODULE = b"""function loaded(define, required) {
  const module = { exports: {} };
  define(module, module.exports, () => required);
  return module.exports;
}
const arrow = loaded(function (module, exports, require) {\n%b\n});
export default loaded(function (module, exports, require) {\n%b\n}, arrow);
"""
NOTICE = b"duckdb*.js and duckdb.wasm hold DuckDB-Wasm (MIT licence) and Apache Arrow:\n\n"


class UnavailableError(Exception):
    """Says why npm gave nothing."""


def _members(archive: Path, *names: str) -> list[bytes]:
    with tarfile.open(archive) as package:
        files = (package.extractfile(f"package/{name}") for name in names)
        return [file.read() for file in files if file]


def fetch() -> dict[str, bytes]:
    """The files by their names on the site. `npm pack` checks them, and runs nothing of theirs."""
    command = ["npm", "pack", "--json", "--ignore-scripts", *PACKAGES]
    with drafts(Path(gettempdir())) as scratch:
        try:
            done = subprocess.run(
                command, cwd=scratch, capture_output=True, check=True, timeout=NPM_SECONDS
            )
        except FileNotFoundError:
            raise UnavailableError("npm is not installed") from None
        except subprocess.SubprocessError:
            raise UnavailableError(f"`{' '.join(command)}` failed") from None
        duckdb, arrow = (scratch / packed["filename"] for packed in json.loads(done.stdout))
        own = "duckdb-browser.cjs", "duckdb-browser-eh.worker.js", "duckdb-eh.wasm"
        client, worker, wasm = _members(duckdb, *(f"dist/{name}" for name in own))
        tables, *terms = _members(arrow, "Arrow.es2015.min.js", "NOTICE.txt", "LICENSE.txt")
    return {
        "duckdb.js": AS_A_MODULE % (tables, client),
        "duckdb-worker.js": worker,
        "duckdb.wasm": wasm,
        "duckdb-licences.txt": NOTICE + b"\n".join(terms),
    }
