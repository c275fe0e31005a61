// The server draws the next session in UTC. This turns the form to the zone that the browser is in.

import { localZoneIn } from "./zones.js";

const when = document.getElementById("id_when");
const zone = document.getElementById("id_zone");
const option = localZoneIn(zone);

if (option && zone.value === "UTC") {
  option.selected = true;
  if (when.value) {
    const at = new Date(`${when.value}Z`);
    when.value = new Date(at - at.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  }
}
