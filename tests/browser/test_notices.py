"""Turning push on, and what the service worker does with a push. Chromium never subscribes for real."""

import json
from urllib.parse import urlsplit

from django.db import connection
from playwright.sync_api import expect

from campaigns.notices.models import Destination, Notice
from campaigns.notices.sending import send_next
from tests.browser.access.audit import problems
from tests.browser.browsers import PHONE
from tests.browser.pages import button
from tests.driver import Person
from tests.notices import push_service  # noqa: F401

STAND_IN = """
const subscription = { ...%s, unsubscribe: async () => true, toJSON() { return this; } };
Object.defineProperty(Notification, "permission", { value: "granted" });
Notification.requestPermission = async () => "granted";
PushManager.prototype.getSubscription = async () => (sessionStorage.key_length ? subscription : null);
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  sessionStorage.key_length = applicationServerKey.length;
  return subscription;
};
"""
PUSH_AND_PRESS = """async (data) => {
  const seen = [];
  const fire = (event, more) => {
    const work = [];
    dispatchEvent(Object.assign(event, more, { waitUntil: (each) => work.push(each) }));
    return Promise.all(work);
  };
  let notification;
  self.registration.showNotification = async (title, options) => {
    notification = { ...options, close() {} };
    seen.push(title, options.body);
  };
  self.clients.openWindow = async (url) => seen.push(new URL(url).pathname);
  await fire(new PushEvent("push", { data }));
  for (const action of ["", "stop"]) await fire(new Event("notificationclick"), { notification, action });
  return seen;
}"""


def test_push_is_turned_on_from_a_phone_and_a_push_leads_to_its_page(sample, push_service):  # noqa: F811
    device, pat = push_service.subscribe(), Person(sample.campaign, sample.player)
    page = sample.page(sample.player, PHONE)

    def answer_here(route):
        """The shared server has no HTTPS, so it offers no push."""
        request, form = route.request, "application/x-www-form-urlencoded"
        path, htmx = urlsplit(request.url).path, {k: v for k, v in request.headers.items() if k.startswith("hx-")}
        answer = pat.client.generic(request.method, path, request.post_data or "", form, headers=htmx)
        connection.close()  # each call of this has one of its own
        route.fulfill(status=answer.status_code, headers=dict(answer.headers), body=answer.content)

    page.route("**/notices/**", answer_here)
    page.add_init_script(STAND_IN % json.dumps({"endpoint": device.url, "keys": device.keys}))
    page.goto(f"{sample.server.url}/notices/")
    button(page, "Turn on for this device").click()

    expect(page.get_by_text("Push is on for this device")).to_be_visible()
    expect(page.get_by_label("Push: It is your turn")).to_be_checked()
    assert page.evaluate("sessionStorage.key_length") == "65"
    assert problems(page) == []

    destination = Destination.objects.get()
    Notice.objects.create(destination=destination, kind="trial", path="/somewhere/")
    send_next.call(str(destination.pk))
    [worker] = page.context.service_workers
    seen = worker.evaluate(PUSH_AND_PRESS, json.dumps(device.got[0]))
    assert seen == ["A trial notice from Morval", "Notices reach you here.", "/somewhere/", destination.stop_path]
