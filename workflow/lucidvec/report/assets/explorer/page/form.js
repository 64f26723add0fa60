// A view's fields: { name, label }, and `options` for a list. A text field may have an `example` and be `isWide`.
// The example is a placeholder that holds while the field is empty, so whatever is typed takes its place.

const MAX_QUERY_LENGTH = 500;

const modelField = {
  name: "model",
  label: "Embedding",
  options: setup.models.map(({ name, base }) => [name, base ? name : `${name} (dense)`]),
};

// What a view is shown with: the parameters, with each field's example or first option in place of none.
function valuesOf(fields, parameters) {
  const values = { ...parameters, model: carried.model };
  for (const { name, options, example } of fields) {
    const given = (values[name] ?? "").trim().slice(0, MAX_QUERY_LENGTH);
    if (options) values[name] = options.some(([value]) => value === given) ? given : options[0][0];
    else values[name] = given || (example?.(parameters) ?? "");
  }
  return values;
}

function fillForm(form, fields, parameters) {
  const values = valuesOf(fields, parameters);
  const controls = fields.map((field) => {
    const control = field.options
      ? listControl(field, values[field.name])
      : textControl(field, parameters[field.name] ?? "");
    return element("label", { className: field.options ? "" : field.isWide ? "wide" : "text" }, field.label, control);
  });
  form.replaceChildren(...controls);
}

// Show the examples and the fields that apply to these parameters.
function refreshForm(form, fields, parameters) {
  for (const { name, example, hint, applies } of fields) {
    const control = form.elements[name];
    control.placeholder = example?.(parameters) ?? hint ?? "";
    control.parentElement.hidden = applies ? !applies(parameters) : false;
  }
}

function listControl({ name, options }, chosen) {
  return element(
    "select",
    { name },
    options.map(([value, text]) => element("option", { value, selected: value === chosen }, text)),
  );
}

function textControl({ name, inputMode }, value) {
  const noHelp = { autocomplete: "off", autocapitalize: "off", spellcheck: false };
  const onfocus = (event) => event.target.select();
  return element("input", {
    name,
    value,
    type: "search",
    inputMode: inputMode ?? "search",
    maxLength: MAX_QUERY_LENGTH,
    onfocus,
    ...noHelp,
  });
}
