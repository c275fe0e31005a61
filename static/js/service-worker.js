// Shows each pushed notice, and opens where it leads. It caches nothing, so a page is never stale.

addEventListener("install", () => self.skipWaiting());

addEventListener("push", (event) => {
  const { title, body, tag, icon, badge, path, stop } = event.data.json();
  const actions = [{ action: "stop", title: "Stop notices…" }];
  event.waitUntil(self.registration.showNotification(title, { body, tag, icon, badge, actions, data: { path, stop } }));
});

async function open(path) {
  const { href } = new URL(path, self.location.origin);
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const there = windows.find(({ url }) => url === href);
  await (there ? there.focus() : self.clients.openWindow(href));
}

addEventListener("notificationclick", (event) => {
  const { path, stop } = event.notification.data;
  event.notification.close();
  event.waitUntil(open(event.action === "stop" ? stop : path));
});
