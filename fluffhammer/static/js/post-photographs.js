// Gives each photograph chosen for a post a box for its caption, and refuses too many before any is sent.

const chooser = document.getElementById("file");
const captions = document.getElementById("captions");
const typed = new Map();

function captionBox(file, position) {
  const id = `new-caption-${position}`;
  const label = Object.assign(document.createElement("label"), { htmlFor: id, textContent: `Caption for ${file.name}` });
  const box = Object.assign(document.createElement("input"), { id, type: "text", name: "caption", placeholder: "What it shows" });
  box.maxLength = chooser.dataset.caption;
  box.value = typed.get(file.name) ?? "";
  box.addEventListener("input", () => typed.set(file.name, box.value));
  const field = Object.assign(document.createElement("div"), { className: "field" });
  field.append(label, box);
  return field;
}

function fault() {
  const { most, bytes, size } = chooser.dataset;
  const files = [...chooser.files];
  const count = files.length + chooser.form.querySelectorAll("[name=remove]:not(:checked)").length;
  if (count > most) return `A post holds ${most} photographs, and this makes ${count}.`;
  if (files.reduce((sum, file) => sum + file.size, 0) > bytes) return `Send at most ${size} at once. You can add more by editing the post.`;
  return "";
}

const drawCaptions = () => captions.replaceChildren(...[...chooser.files].slice(0, chooser.dataset.most).map(captionBox));
chooser.addEventListener("change", drawCaptions);
chooser.form.addEventListener("change", () => chooser.setCustomValidity(fault()));
drawCaptions();
