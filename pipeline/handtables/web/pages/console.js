import duckdb from "./duckdb.js";

const MOST_ROWS = 1000;
const HIDING = /--.*|\/\*[^]*?\*\/|'[^']*'|\$\$[^]*?\$\$/g;
const STATEMENT = new RegExp(`(?:${HIDING.source}|"[^"]*"|[^;])+`, "g");
const GIVES_ROWS = /^\s*(\(|(select|from|with|values|table|describe|show|summarize|(un)?pivot)\b)/i;
const site = JSON.parse(new TextDecoder().decode(await fetched("console.json")));
const say = (words) => (byId("status").textContent = words);
const blobOf = (bytes, type) => URL.createObjectURL(new Blob([bytes], { type }));
let session = null;

async function started() {
  say("Loading DuckDB…");
  const [script, wasm] = await Promise.all(["duckdb-worker.js", "duckdb.wasm.gzipped"].map(fetched));
  // From a blob, the worker keeps the page's policy, so no query can reach another host.
  const worker = new Worker(blobOf(script, "text/javascript"));
  const database = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), worker);
  await database.instantiate(blobOf(wasm, "application/wasm"));
  const connection = await database.connect();
  await connection.query(`SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
    CREATE TABLE ${site.owned} (kind VARCHAR, name VARCHAR)`);
  return { worker, database, connection, loaded: new Set() };
}

async function loadNeeds({ database, connection, loaded }, sql) {
  const named = sql.toLowerCase().match(/\w+/g).filter((word) => Object.hasOwn(site.needs, word));
  for (const { tables, macros } of named.map((word) => site.needs[word])) {
    for (const table of tables.filter((own) => !loaded.has(own))) {
      say(`Loading ${table}…`);
      await database.registerFileBuffer(`${table}.duckdb`, await fetched(`${table}.duckdb.gzipped`));
      await connection.query(`ATTACH IF NOT EXISTS '${table}.duckdb' AS file_${table} (READ_ONLY);
        CREATE OR REPLACE VIEW memory._${table} AS FROM file_${table}.${table};
        CREATE VIEW IF NOT EXISTS memory.${table} AS FROM memory._${table}`);
      loaded.add(table);
    }
    for (const macro of macros.filter((own) => !loaded.has(own))) {
      await connection.query(site.macros[macro]);
      loaded.add(macro);
    }
  }
}

// The last statement's rows, as DuckDB spells them: JavaScript would round the large numbers.
async function answer(connection, statements) {
  for (const statement of statements.slice(0, -1)) await connection.query(statement);
  const last = statements.at(-1).replace(/^\s*show\s+tables\s*$/i, `SELECT unnest([${site.tables.map((name) => `'${name}'`)}]) AS name`);
  // What does not parse as a subquery is run as it was typed, so that an error quotes only that.
  const unparsed = (error) => (error.message.startsWith("Parser Error") ? null : Promise.reject(error));
  const keeping = `CREATE OR REPLACE TEMP TABLE _result AS FROM (\n${last}\n)`;
  const made = GIVES_ROWS.test(last.replace(HIDING, "")) && (await connection.query(keeping).catch(unparsed));
  if (!made) return { shown: await connection.query(last) };
  const shown = await connection.query(`SELECT COLUMNS(*)::VARCHAR FROM _result LIMIT ${MOST_ROWS}`);
  return { shown, count: made.getChildAt(0).get(0) };
}

function readable({ message }) {
  const refusal = message.match(/Could not convert string .handtables: ([^]*?). to INT8/);
  const missing = message.match(/with name "?(\w+)"? does not exist/)?.[1];
  if (site.absent.includes(missing)) return `${missing} is not on this site. It needs handtables itself: run it with handtables query.`;
  // DuckDB knows only what is loaded, so its suggestion would mislead.
  if (missing) return `There is no ${missing}. The tables and macros are listed below.`;
  return refusal?.[1] ?? message.replace(/^([^]*?\^)[^]*/, "$1").replace(/^LINE \d+: /m, (label) => " ".repeat(label.length));
}

async function run() {
  const sql = byId("sql").value;
  const statements = (sql.match(STATEMENT) ?? []).filter((own) => /\w/.test(own.replace(HIDING, "")));
  if (byId("run").disabled || !statements.length) return;
  if (addressed().sql !== sql) history.pushState(null, "", addressOf({ sql }));
  byId("error").textContent = "";
  byId("result").replaceChildren();
  byId("download").hidden = true;
  showRunning(true);
  try {
    session ??= await started();
    await loadNeeds(session, statements.join("\n").replace(HIDING, " "));
    say("Running…");
    byId("stop").hidden = false;
    const { shown, count } = await answer(session.connection, statements);
    const columns = shown.schema.fields.map((field) => field.name);
    const row = (_, at) => columns.map((_, column) => String(shown.getChildAt(column).get(at) ?? "NULL"));
    byId("result").append(rowTable(columns, Array.from({ length: Math.min(shown.numRows, MOST_ROWS) }, row)));
    byId("download").hidden = count === undefined;
    say(count === undefined ? "Done." : `${count.toLocaleString("en")} row${count === 1n ? "" : "s"}${count > MOST_ROWS ? "; the first 1,000 are shown" : ""}.`);
  } catch (error) {
    say("");
    byId("error").textContent = readable(error);
  }
  showRunning(false);
}

function showRunning(isRunning) {
  byId("run").disabled = isRunning;
  byId("stop").hidden = true;
}

function open(sql) {
  byId("sql").value = sql;
  run();
}

byId("form").onsubmit = (event) => (event.preventDefault(), run());
byId("sql").onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && run());
byId("saved").onchange = ({ target }) => target.value && open(site.queries[target.value]);
byId("stop").onclick = () => {
  session.worker.terminate();
  session = null;
  showRunning(false);
  say("Stopped.");
};
byId("download").onclick = async () => {
  await session.connection.query("COPY _result TO 'result.csv'");
  const href = blobOf(await session.database.copyFileToBuffer("result.csv"), "text/csv");
  await session.database.dropFile("result.csv");
  element("a", { href, download: "result.csv" }).click();
};
addEventListener("popstate", () => open(addressed().sql ?? ""));
if (addressed().sql) open(addressed().sql);
else byId("sql").value ||= Object.values(site.queries)[0] ?? "";
