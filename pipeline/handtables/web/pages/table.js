// Only the browser knows where the site is served.
if (location.protocol.startsWith("http")) {
  const file = byId("file");
  const address = file.href.replaceAll("'", "%27");
  for (const line of all(".load")) line.textContent = line.textContent.replace(file.getAttribute("href"), () => address);
}
