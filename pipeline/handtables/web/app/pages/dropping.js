// Logs go up one file at a time.
async function sent(wanted, request) {
  const reply = await fetch(wanted, request);
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

async function upload(files) {
  const most = Number(byId("files").dataset.most);
  const progress = Object.assign(byId("sent"), { hidden: false, max: files.length, value: 0 });
  try {
    if (files.reduce((sum, file) => sum + file.size, 0) > most) throw new Error(`the files are over the limit of ${most.toLocaleString("en")} bytes`);
    const logs = await sent("/logs", { method: "POST" });
    for (const file of files) {
      await sent(`/logs/${logs}?${new URLSearchParams({ name: file.name })}`, { method: "PUT", body: file });
      progress.value += 1;
    }
    location.search = new URLSearchParams({ logs, effort: field("effort").value });
  } catch (error) {
    byId("logs-error").textContent = error instanceof TypeError ? "The files could not be sent. For a folder, drop the files in it." : error.message;
  }
  progress.hidden = true;
}

if (byId("files")) {
  byId("files").onchange = (event) => upload([...event.target.files]);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) upload([...event.dataTransfer.files]);
  });
}
