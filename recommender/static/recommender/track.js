// Reports the visit to an item, and which cards of each shelf were really seen or clicked.
(() => {
  "use strict";
  // A page may load this twice: from its base template, and again for its item.
  if (window.recommenderTracking) return;
  window.recommenderTracking = true;

  const CARD = "[data-shelf-token] [data-item][data-position]";
  const SEEN_MS = 1000; // Half of a card must be on screen for this long.
  const BATCH_MS = 500;
  const { beacon, csrf } = document.currentScript.dataset;
  const item = document.querySelector('script[data-beacon]:not([data-visit=""])')?.dataset.visit;
  const visible = () => document.visibilityState === "visible";

  let visit = {};
  let lists = new Map();
  let sending = false;
  let batch = null;

  function takeReport() {
    if (!lists.size && !Object.keys(visit).length) return null;
    const report = JSON.stringify({ item, ...visit, lists: [...lists.values()] });
    visit = {};
    lists = new Map();
    return new URLSearchParams({ csrfmiddlewaretoken: csrf, report });
  }

  // One at a time: a new guest's first report starts the session that the rest belong to.
  async function send() {
    batch = null;
    const body = sending ? null : takeReport();
    if (!body) return;
    sending = true;
    await fetch(beacon, { method: "POST", body, keepalive: true }).catch(() => {});
    sending = false;
    send();
  }

  function sendBeforeLeaving() {
    const body = takeReport();
    if (body) navigator.sendBeacon(beacon, body);
  }

  function note(card, what) {
    const token = card.closest("[data-shelf-token]")?.dataset.shelfToken;
    if (!token) return;
    if (!lists.has(token)) lists.set(token, { token, seen: [], clicked: [] });
    lists.get(token)[what].push([card.dataset.item, Number(card.dataset.position)]);
  }

  const onScreen = new Map(); // Each card's timer.
  const watched = new WeakSet();

  function startTimer(card) {
    clearTimeout(onScreen.get(card));
    const seen = () => {
      if (!visible()) return;
      onScreen.delete(card);
      observer.unobserve(card);
      note(card, "seen");
      batch ??= setTimeout(send, BATCH_MS);
    };
    onScreen.set(card, setTimeout(seen, SEEN_MS));
  }

  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, intersectionRatio } of entries) {
        clearTimeout(onScreen.get(target));
        onScreen.delete(target);
        if (intersectionRatio >= 0.5) startTimer(target);
      }
    },
    { threshold: 0.5 },
  );

  function watchCards() {
    for (const card of document.querySelectorAll(CARD)) {
      if (!watched.has(card)) observer.observe(card);
      watched.add(card);
    }
  }

  function onClick(event) {
    const link = event.button < 2 && event.target.closest?.("a[href]");
    const card = link && !link.closest("[popover]") && link.closest(CARD);
    if (!card) return;
    // Or a quick click would leave a list with one impression, and a click-through of 100%.
    for (const other of onScreen.keys()) note(other, "seen");
    note(card, "clicked");
    send();
  }

  let viewed = false;
  let visibleSince = null;

  function onShown() {
    for (const card of onScreen.keys()) startTimer(card);
    if (!item) return;
    visibleSince ??= performance.now();
    if (viewed) return;
    viewed = visit.view = true;
    send();
  }

  function onHidden() {
    if (visibleSince !== null) visit.dwell = Math.round(performance.now() - visibleSince) / 1000;
    visibleSince = null;
    sendBeforeLeaving();
  }

  const onChange = () => (visible() ? onShown() : onHidden());
  document.addEventListener("visibilitychange", onChange);
  addEventListener("pageshow", onChange);
  addEventListener("pagehide", onHidden);
  document.addEventListener("click", onClick, true);
  document.addEventListener("auxclick", onClick, true);
  new MutationObserver(watchCards).observe(document.body, { childList: true, subtree: true });
  watchCards();
  onChange();
})();
