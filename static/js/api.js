// The browsable API reference.

// The form of an upload fills every field with a made-up value, unless its example is empty.
function emptyOptionalFieldsOfUploads(spec) {
  for (const { properties = {}, required = [] } of Object.values(spec.components.schemas)) {
    const fields = Object.entries(properties);
    if (!fields.some(([, field]) => (field.items ?? field).format === "binary")) continue;
    for (const [name, field] of fields) {
      if (!required.includes(name)) field.example ??= field.default ?? (field.items ? [] : "");
    }
  }
  return spec;
}

function withoutEmptyFields(request) {
  if (request.body instanceof FormData) {
    for (const [name, value] of [...request.body]) if (value === "") request.body.delete(name);
  }
  return request;
}

async function show(domNode) {
  const spec = emptyOptionalFieldsOfUploads(await (await fetch(domNode.dataset.schema)).json());
  SwaggerUIBundle({ domNode, spec, validatorUrl: null, requestInterceptor: withoutEmptyFields });
}

show(document.getElementById("api"));
