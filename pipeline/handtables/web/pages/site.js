// The bytes of one of the site's files.
async function fetched(name) {
  const answer = await fetch(name);
  if (!answer.ok) throw new Error(`${name} could not be loaded: the server says ${answer.status}`);
  const body = name.endsWith(".gzipped") ? answer.body.pipeThrough(new DecompressionStream("gzip")) : answer.body;
  return new Uint8Array(await new Response(body).arrayBuffer());
}

// What a page shows stands in its address, after the #.
const addressed = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = (values) => `#${new URLSearchParams(values)}`;
