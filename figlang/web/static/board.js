// Runs once for each HTML component, with Gradio's `element`, `trigger` and `watch` in scope.

function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Browsers offer no clipboard object to a page that is served over plain HTTP from another machine.
  const box = Object.assign(document.createElement("textarea"), { value: text });
  element.append(box);
  box.select();
  document.execCommand("copy");
  box.remove();
}

element.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { action, item, copy: text } = button.dataset;
  if (action) {
    const form = element.querySelector("form");
    trigger(action, { item, form: form && Object.fromEntries(new FormData(form)) });
  } else if (text !== undefined) {
    await copy(text);
    button.textContent = "Copied";
    setTimeout(() => "copy" in button.dataset && (button.textContent = "Copy"), 1500);
  } else if ("print" in button.dataset) {
    window.print();
  } else if ("pick" in button.dataset) {
    element.querySelector("input").click();
  }
});

element.addEventListener("change", ({ target }) => {
  const file = target.files?.[0];
  if (!file) return;
  const reader = new FileReader();
  reader.onload = () => trigger("upload", { name: file.name, size: file.size, content: reader.result.split(",")[1] ?? "" });
  // Of a file that is too large only the size is sent, for the server to refuse.
  reader.readAsDataURL(file.size > Number(target.dataset.limit) ? new Blob() : file);
  target.value = "";
});

// A line that the writer types is theirs to keep.
element.addEventListener("input", ({ target }) => {
  if (target.name?.startsWith("text-")) target.form[target.name.replace("text", "locked")].checked = !!target.value;
});

element.addEventListener("submit", (event) => event.preventDefault());

// Gradio patches attributes, which a control ignores once it has been touched.
watch("value", () => element.querySelector("form")?.reset());
