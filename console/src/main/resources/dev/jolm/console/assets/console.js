// All behaviour beyond htmx's attributes. Pages have no inline scripts.
'use strict';

const root = document.documentElement;
const RETRY_MILLIS = 3000;

// The key that allows changes arrives once, in the URL fragment. Unlike a cookie, this storage is per port.
const offeredKey = /^#key=([0-9a-f]{64})$/.exec(location.hash);
if (offeredKey) {
  localStorage.setItem('key', offeredKey[1]);
  history.replaceState(null, '', location.pathname + location.search);
}

document.addEventListener('htmx:configRequest', ({ detail }) => {
  if (detail.verb !== 'get') detail.headers['X-Jolm-Key'] = localStorage.getItem('key') ?? '';
});

// Theme

if (localStorage.getItem('theme')) root.dataset.theme = localStorage.getItem('theme');

function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  root.dataset.theme = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  if (root.dataset.theme === system) localStorage.removeItem('theme');
  else localStorage.setItem('theme', root.dataset.theme);
}

// Timestamps are formatted here, so that the server's HTML stays the same while the content is unchanged.

const UNITS = [['year', 31536000], ['month', 2592000], ['day', 86400], ['hour', 3600], ['minute', 60]];
const relative = new Intl.RelativeTimeFormat('en');

function wordTimes() {
  for (const time of document.querySelectorAll('time[datetime]')) {
    const moment = new Date(time.dateTime);
    const seconds = (Date.now() - moment) / 1000;
    const [unit, length] = UNITS.find(([, size]) => seconds >= size) ?? [];
    time.title = moment.toLocaleString();
    if (time.classList.contains('exact') && seconds < 86400) time.textContent = moment.toLocaleTimeString();
    else time.textContent = unit ? relative.format(-Math.floor(seconds / length), unit) : 'just now';
  }
}

// Live pages

let stream;
let lastPage;
let opened = [];

function showOffline(offline) {
  document.getElementById('offline').hidden = !offline;
}

// Browsers allow six connections per host, so only a visible tab keeps one open.
function follow() {
  stream?.close();
  const live = document.getElementById('live');
  if (!live || document.hidden) return;
  stream = new EventSource(live.dataset.events);
  stream.onopen = () => showOffline(false);
  stream.onmessage = () => htmx.trigger(live, 'refresh');
  stream.onerror = () => {
    stream.close();
    setTimeout(() => stream.readyState === EventSource.CLOSED && (showOffline(true), follow()), RETRY_MILLIS);
  };
}

// A watch on an unreachable cluster stays silent, so only a fetch detects the outage.
function catchUp() {
  const live = document.getElementById('live');
  if (live && !document.hidden) htmx.trigger(live, 'refresh');
  wordTimes();
}

document.addEventListener('htmx:beforeSwap', ({ detail }) => {
  if (detail.target.id !== 'live') return;
  if (detail.serverResponse === lastPage) detail.shouldSwap = false;
  lastPage = detail.serverResponse;
  opened = [...detail.target.querySelectorAll('details[open][id]')].map((details) => details.id);
});

// The confirm button is disabled from the first keystroke until the review matches the form.

const requestedFor = new WeakMap();
let reviewed;

function choices(form) {
  return new URLSearchParams(new FormData(form)).toString();
}

function markStale({ target }) {
  if (target.closest('form[hx-target="#review"]')) document.getElementById('review').inert = true;
}

document.addEventListener('htmx:afterSwap', ({ detail }) => {
  showOffline(false);
  if (detail.target.id === 'review') {
    detail.target.inert = false;
    reviewed = requestedFor.get(detail.xhr);
  }
  if (detail.target.id === 'live') opened.forEach((id) => document.getElementById(id)?.setAttribute('open', ''));
  const said = document.querySelector('[data-announce]')?.textContent.trim() ?? '';
  const announcer = document.getElementById('announcer');
  if (announcer.textContent !== said) announcer.textContent = said;
  wordTimes();
});

document.addEventListener('input', markStale);
document.addEventListener('htmx:beforeRequest', (event) => {
  const { elt, target, xhr } = event.detail;
  const form = document.querySelector('form[hx-target="#review"]');
  if (target.id === 'review') {
    // The response to an earlier keystroke may have arrived since the last one.
    markStale({ target: elt });
    requestedFor.set(xhr, choices(form));
    // The server fills the form from the address, so a reload keeps the choices.
    if ('keep' in form.dataset) history.replaceState(null, '', `${location.pathname}?${choices(form)}`);
  } else if (elt.id === 'confirm' && form && choices(form) !== reviewed) {
    // A browser may restore or fill in a form without an event.
    event.preventDefault();
    htmx.trigger(form, 'submit');
  }
});
document.addEventListener('htmx:sendError', () => showOffline(true));
document.addEventListener('visibilitychange', follow);
window.addEventListener('pagehide', () => stream?.close());

// If an icon is missing or broken, the initial behind it shows instead.
document.addEventListener('error', ({ target }) => target.matches?.('.icon img') && target.remove(), true);
document.addEventListener('load', ({ target }) => target.matches?.('.icon img') && target.classList.add('loaded'), true);

document.addEventListener('click', ({ target }) => target.closest('#theme') && switchTheme());
document.addEventListener('change', ({ target }) => target.matches('[data-submit]') && target.form.submit());

document.addEventListener('keydown', (event) => {
  const search = document.getElementById('search');
  if (event.key === '/' && search && !event.target.matches('input:not([type=radio]), textarea, select')) {
    event.preventDefault();
    search.focus();
  }
});

document.addEventListener('DOMContentLoaded', () => {
  wordTimes();
  setInterval(catchUp, 30000);
  follow();
  const chosen = document.querySelector('.graph [aria-current]');
  const graph = chosen?.closest('.graph');
  graph?.scrollBy(0, chosen.getBoundingClientRect().top - graph.getBoundingClientRect().top - graph.clientHeight / 3);
});
