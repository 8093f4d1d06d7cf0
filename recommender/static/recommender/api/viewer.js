const viewer = document.getElementById("viewer");
const { schema, csrfHeader, csrfToken } = viewer.dataset;

SwaggerUIBundle({
  domNode: viewer,
  url: schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  // By default the viewer shows a badge that it fetches from swagger.io.
  validatorUrl: null,
  requestInterceptor(request) {
    request.headers[csrfHeader] = csrfToken;
    return request;
  },
});
