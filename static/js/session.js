// The server draws the next session in UTC. This turns the form to the zone that the browser is in.

const when = document.getElementById("id_when");
const zone = document.getElementById("id_zone");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
// Browsers and servers can know one zone by different names, such as Asia/Calcutta and Asia/Kolkata.
const isHere = ({ value }) => {
  try {
    return Intl.DateTimeFormat([], { timeZone: value }).resolvedOptions().timeZone === here;
  } catch {
    return false;
  }
};
const option = [...zone.options].find(({ value }) => value === here) ?? [...zone.options].find(isHere);

if (option && zone.value === "UTC") {
  option.selected = true;
  if (when.value) {
    const at = new Date(`${when.value}Z`);
    when.value = new Date(at - at.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  }
}
