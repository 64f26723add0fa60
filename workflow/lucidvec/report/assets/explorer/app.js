// Routing: the address holds the whole state of a view, so that every view can be linked to.

const [controls, results] = ["controls", "results"].map((id) => document.getElementById(id));
let latestRequest = 0;

function control({ name, label, options, type, wide, initial }, parameters) {
  const input = options ? element("select", { name }, options.map((option) => element("option", {}, option))) : element("input", { name, type: type ?? "search", autocomplete: "off", spellcheck: false });
  const value = parameters.get(name) ?? initial ?? "";
  input.value = options && !options.includes(value) ? options[0] : value;
  return element("label", { className: wide ? "wide" : "" }, label, input);
}

async function update(name) {
  const request = ++latestRequest, save = controls.querySelector("button");
  const values = Object.fromEntries([...new FormData(controls)].map(([key, value]) => [key, value.trim()]));
  history.replaceState(null, "", address(name, values));
  results.ariaBusy = "true";
  const { content, rows } = await views.get(name).show(values).catch((error) => ({ content: note(error.message) }));
  if (request !== latestRequest) return;
  results.replaceChildren(element("div", {}, content));
  results.ariaBusy = "false";
  Object.assign(save, { disabled: !rows, onclick: () => download(name, rows) });
}

function route() {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/s), view = views.get(name);
  document.getElementById("findings").hidden = Boolean(view);
  document.getElementById("explorer").hidden = !view;
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#${view ? view.tab ?? name : "report"}` ? "page" : null;
  scrollTo(0, 0);
  if (!view) return;
  document.getElementById("heading").textContent = view.heading;
  const parameters = new URLSearchParams(query);
  controls.replaceChildren(...view.fields.map((field) => control(field, parameters)), element("button", { type: "button", disabled: true }, "Download TSV"));
  controls.oninput = () => update(name);
  controls.querySelector("input").focus({ preventScroll: true });
  results.replaceChildren(note("Loading…"));
  update(name);
}

controls.onsubmit = (event) => event.preventDefault();
addEventListener("hashchange", route);
route();
