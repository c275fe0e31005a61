const here = Intl.DateTimeFormat().resolvedOptions().timeZone;

// Browsers and servers can know one zone by different names, such as Asia/Calcutta and Asia/Kolkata.
function isHere({ value }) {
  try {
    return Intl.DateTimeFormat([], { timeZone: value }).resolvedOptions().timeZone === here;
  } catch {
    return false;
  }
}

/** The option of a list of time zones that the browser is in, if it has one. */
export function localZoneIn({ options }) {
  return [...options].find(({ value }) => value === here) ?? [...options].find(isHere);
}
