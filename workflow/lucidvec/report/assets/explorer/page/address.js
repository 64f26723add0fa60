// The address, #VIEW?PARAMETERS, holds all that a view shows. The model and the query go along to the next view.

// A view is { heading, fields, show }. It may also have the `tab` that it lies under, and either the `queryField` that
// holds the query, or `about`, which puts the query into its last parameters.
// `show` takes the parameters, and gives { content, summary, rows }. The summary is read out, and the rows downloaded.
const views = new Map();
const carried = { model: setup.models[0].name, query: "" };
const lastVisits = new Map();

const currentViewName = () => location.hash.slice(1).split("?")[0];
const currentParameters = () => Object.fromEntries(new URLSearchParams(location.hash.replace(/^[^?]*/, "")));

function addressOf(view, parameters) {
  const filled = Object.entries({ model: carried.model, ...parameters }).filter(([, value]) => value || value === 0);
  return `#${view}?${new URLSearchParams(filled)}`;
}

// A link to the view that is open, with some parameters changed.
function linkHere(content, changes) {
  return link(content, currentViewName(), { ...currentParameters(), rows: "", ...changes });
}

// Change the open view's parameters, without a new step in the history.
function replaceParameters(parameters) {
  history.replaceState(history.state, "", addressOf(currentViewName(), parameters));
  noteVisit();
}

// Take the model and the query from the address, and point the tabs at them.
function noteVisit() {
  const name = currentViewName();
  const parameters = currentParameters();
  const { queryField } = views.get(name);
  if (setup.models.some((model) => model.name === parameters.model)) carried.model = parameters.model;
  if (queryField) carried.query = parameters[queryField] ?? "";
  lastVisits.set(name, parameters);
  for (const tab of document.querySelectorAll("a[data-view]")) {
    if (views.has(tab.dataset.view)) tab.href = tabAddress(tab.dataset.view);
  }
}

// A view as it was left, but with the model and the query of the moment.
function tabAddress(name) {
  const { queryField, about } = views.get(name);
  const last = { ...lastVisits.get(name), model: carried.model };
  if (about && carried.query) return addressOf(name, about(carried.query, last));
  if (!queryField || (last[queryField] ?? "") === carried.query) return addressOf(name, last);
  return addressOf(name, { ...withoutDetails(last), [queryField]: carried.query });
}

// Parameters, less those that belong to one answer.
const withoutDetails = (parameters) => ({ ...parameters, rows: "", id: "" });
