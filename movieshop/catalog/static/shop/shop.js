// Comforts on top of pages that already work without scripts.

function toast(text, tone) {
  const notice = document.createElement("p");
  notice.className = `notice toast ${tone}`;
  notice.textContent = text;
  document.getElementById("toasts").append(notice);
  setTimeout(() => notice.remove(), 4000);
}

for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, () => {
    toast(document.getElementById("toasts").dataset.failure, "error");
  });
}

// htmx gives focus back by id. A button that is gone after the swap names its successor.
document.addEventListener("htmx:afterSettle", ({ detail }) => {
  const successor = detail.requestConfig?.triggeringEvent?.submitter?.dataset.thenFocus;
  if (successor) document.querySelector(successor)?.focus();
});

// Shelves scroll a screenful at a time.
for (const shelf of document.querySelectorAll(".shelf")) {
  const row = shelf.querySelector(".shelf-row");
  const arrows = shelf.querySelector(".shelf-arrows");
  const [back, on] = arrows.children;
  const update = () => {
    const travelled = Math.abs(row.scrollLeft);
    arrows.hidden = row.scrollWidth <= row.clientWidth;
    back.disabled = travelled < 2;
    on.disabled = travelled + row.clientWidth > row.scrollWidth - 2;
  };
  row.addEventListener("scroll", update, { passive: true });
  new ResizeObserver(update).observe(row);
  for (const arrow of arrows.children) {
    arrow.addEventListener("click", () => row.scrollBy(arrow.dataset.scroll * row.clientWidth, 0));
  }
}

// Sharing is recorded only once the link has really been shared or copied.
document.querySelector("[data-share]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const url = new URL(form.dataset.share, location).href;
  try {
    if (navigator.share) {
      await navigator.share({ title: document.title, url });
    } else {
      await navigator.clipboard.writeText(url);
      toast(form.dataset.copied, "success");
    }
    htmx.trigger(form, "shared");
  } catch (error) {
    // Unless the shopper cancelled, let the server show the link.
    if (error.name !== "AbortError") form.submit();
  }
});

// Arrow keys walk through the search suggestions, and Escape closes them.
document.querySelector(".search")?.addEventListener("keydown", (event) => {
  const stops = [...event.currentTarget.querySelectorAll("input, a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  } else if (event.key === "Escape") {
    document.getElementById("suggestions").replaceChildren();
    stops[0].focus();
  }
});

// The account menu closes on Escape, or on a click elsewhere.
const menu = document.querySelector(".menu");
if (menu) {
  document.addEventListener("click", ({ target }) => {
    if (!menu.contains(target)) menu.open = false;
  });
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}
