const sections = all("main > section");
const current = () => sections.find((section) => `#${section.id}` === location.hash) ?? sections[0];

function neighbour(button) {
  const at = sections.indexOf(current());
  const ahead = button.dataset.go > 0 ? sections.slice(at + 1) : sections.slice(0, at).reverse();
  return ahead.find((section) => !button.dataset.to || section.classList.contains(button.dataset.to));
}

function show() {
  draw(current());
  for (const button of all("[data-go]")) button.ariaDisabled = !neighbour(button);
}

for (const button of all("[data-go]")) {
  button.onclick = () => {
    const hadFocus = document.activeElement === button;
    location.hash = neighbour(button)?.id ?? current().id;
    show();
    if (hadFocus) button.focus();
  };
}
for (const button of all("#hands")) {
  const open = (isOpen) => (button.ariaPressed = document.body.classList.toggle("open", isOpen));
  button.onclick = () => kept("sessionStorage", "handtables hands", open(button.ariaPressed !== "true"));
  open(kept("sessionStorage", "handtables hands") === true);
  button.parentElement.hidden = false;
}
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  all("[data-key]").find((control) => control.dataset.key === event.key)?.click();
});
addEventListener("hashchange", show);
addEventListener("beforeprint", () => [sections[0], ...all(".mistake")].forEach(draw));
show();
