export function start() {
  document.documentElement.dataset.ready = "";
}
