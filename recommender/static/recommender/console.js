// The console works without this. It adds item suggestions, live progress and tidier forms.
addEventListener("DOMContentLoaded", () => {
  "use strict";

  for (const input of document.querySelectorAll("input[data-suggest]")) {
    const list = document.createElement("datalist");
    list.id = `${input.id}_suggestions`;
    input.after(list);
    input.setAttribute("list", list.id);
    let timer;
    input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(async () => {
        const q = input.value;
        const response = await fetch(`${input.dataset.suggest}?${new URLSearchParams({ q })}`);
        if (!response.ok || response.redirected || q !== input.value) return;
        const { results } = await response.json();
        list.replaceChildren(...results.map(({ key, name }) => new Option(name, key)));
      }, 200);
    });
  }

  // Swaps in the server's latest for the element, and reloads the page once the work is over.
  async function poll() {
    const old = document.querySelector("[data-poll]");
    if (!old) return;
    const response = document.hidden ? null : await fetch(old.dataset.poll).catch(() => null);
    if (response?.ok) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const fresh = page.querySelector("[data-poll]");
      if (!fresh) return location.reload();
      old.replaceWith(fresh);
    }
    setTimeout(poll, 1500);
  }
  setTimeout(poll, 1000);

  // Side B starts as a copy of the chosen shelf, so another shelf needs a fresh form.
  const test = document.querySelector("#experiment_form");
  test?.elements.shelf.addEventListener("change", () => {
    const kept = ["name", "shelf", "goal", "days"].map((name) => [name, test.elements[name].value]);
    location.search = new URLSearchParams(kept);
  });

  const action = document.querySelector("#rule_form #id_action");
  if (action) {
    const showOnlyWhatApplies = () => {
      for (const [field, applies] of [["position", "pin"], ["strength", "boost"]]) {
        const row = document.querySelector(`.form-row.field-${field}:not(.errors)`);
        row?.classList.toggle("hidden", action.value !== applies);
      }
    };
    action.addEventListener("change", showOnlyWhatApplies);
    showOnlyWhatApplies();
  }
});
