// Read the fields, the examples and dropped files, and ask the worker for a verdict on each change.

import { EXAMPLES } from "./examples.js";
import { add_bars, by_id, show_no_verdict, show_verdict } from "./view.js";

const MAX_LOG_MIB = 32;
// A browser lays out the whole of a text field, which takes seconds for a few megabytes.
const EDITABLE_BYTES = 200_000;
const PREVIEW_BYTES = 8000;
const UTF16_MARKS = { "255,254": "utf-16le", "254,255": "utf-16be" };
const LIMIT_NOTE = `Drop a file of up to ${MAX_LOG_MIB} MiB anywhere.`;

const [command_field, status_field, log_field] = ["command", "exit-code", "log"].map(by_id);
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

// Judged in place of the field, which cannot hold a file's exact bytes.
let opened_file = null;
let is_judging = false;
let is_outdated = false;

function set_judging(judging) {
  is_judging = judging;
  by_id("verdict").ariaBusy = judging;
}

/** One run at a time: changes made meanwhile are judged together afterwards. */
function judge() {
  is_outdated = is_judging;
  if (is_judging) return;
  const status = status_field.value.trim();
  const is_valid = /^(-?\d{1,10})?$/.test(status);
  const run = {
    command: command_field.value,
    exit_code: status ? Number(status) : null,
    log: opened_file ?? log_field.value,
  };
  status_field.ariaInvalid = !is_valid;
  if (!is_valid) {
    show_no_verdict("The exit status must be a whole number, or empty if it is not known.");
  } else if (!run.command && !status && !run.log) {
    show_no_verdict("Paste a log, drop a file or pick an example.");
  } else {
    set_judging(true);
    worker.postMessage(run);
  }
}

function receive(answer) {
  set_judging(false);
  if (is_outdated) judge();
  else if (answer.error) show_no_verdict(`No verdict: ${answer.error}.`);
  else show_verdict(answer);
}

function note_change(example = null) {
  for (const button of by_id("examples").children) {
    button.ariaPressed = button.textContent === example?.title;
  }
  by_id("problem").textContent = "";
  judge();
}

function set_source(file, note) {
  opened_file = file;
  log_field.readOnly = file?.size > EDITABLE_BYTES;
  by_id("source").textContent = note;
}

function load_run(run) {
  command_field.value = run.command ?? "";
  status_field.value = run.exit_code ?? "";
  log_field.value = run.log ?? "";
  set_source(null, LIMIT_NOTE);
  note_change(run);
}

/** An example's command and status would mislead about someone's own log. */
function forget_example() {
  if (by_id("examples").querySelector("[aria-pressed=true]")) {
    command_field.value = status_field.value = "";
  }
}

async function open_file(file) {
  if (file.size > MAX_LOG_MIB << 20) {
    by_id("problem").textContent =
      `${file.name} is over the limit of ${MAX_LOG_MIB} MiB. The verdict command reads any size.`;
    return;
  }
  const is_long = file.size > EDITABLE_BYTES;
  let start;
  try {
    start = new Uint8Array(await (is_long ? file.slice(0, PREVIEW_BYTES) : file).arrayBuffer());
  } catch {
    by_id("problem").textContent = `${file.name} cannot be read as a file.`;
    return;
  }
  forget_example();
  log_field.value = new TextDecoder(UTF16_MARKS[start.slice(0, 2).join()]).decode(start);
  set_source(
    file,
    is_long ? `${file.name} is too long to edit; only its start is shown.` : file.name,
  );
  note_change();
}

function paste_log(event) {
  const text = event.clipboardData.getData("text");
  if (text.length > EDITABLE_BYTES) {
    event.preventDefault();
    open_file(new File([text], "The pasted log"));
  } else if (log_field.selectionEnd - log_field.selectionStart === log_field.value.length) {
    forget_example();
  }
}

function watch_fields() {
  command_field.addEventListener("input", () => note_change());
  status_field.addEventListener("input", () => note_change());
  log_field.addEventListener("paste", paste_log);
  log_field.addEventListener("input", () => {
    set_source(null, LIMIT_NOTE);
    note_change();
  });
  by_id("clear").addEventListener("click", () => {
    load_run({});
    log_field.focus();
  });
}

function watch_files() {
  by_id("open").addEventListener("click", () => by_id("file").click());
  by_id("file").addEventListener("change", ({ target }) => {
    if (target.files.length) open_file(target.files[0]);
    // Otherwise choosing the same file again is no change.
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") open_file(event.dataTransfer.files[0]);
    });
  }
}

function add_examples() {
  for (const example of EXAMPLES) {
    const button = Object.assign(document.createElement("button"), { textContent: example.title });
    button.addEventListener("click", () => load_run(example));
    by_id("examples").append(button);
  }
}

worker.addEventListener("message", ({ data }) => receive(data));
worker.addEventListener("error", () => {
  set_judging(false);
  show_no_verdict("The model's scripts did not load.");
});
add_bars();
add_examples();
watch_fields();
watch_files();
load_run(EXAMPLES[0]);
