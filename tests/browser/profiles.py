"""Browser profiles that outlive a test, because most of the cost of a first page is fetching and compiling scripts."""

from collections import defaultdict

from tests.browser.browsers import new_context


class Profiles:
    """Each keeps its cache, and an idle tab on the site, which keeps alive the process that its other tabs share."""

    def __init__(self, browser, idle_url):
        self._browser, self._idle_url = browser, idle_url
        self._spare = defaultdict(list)

    def lend(self, device, theme, cleanup):
        """A context with no cookies and nothing stored, until the ExitStack `cleanup` closes."""
        spare = self._spare[repr(device), theme]
        if not spare:
            spare.append(new_context(self._browser, device, theme))
            spare[-1].new_page().goto(self._idle_url)
        context = spare.pop()
        cleanup.callback(self._take_back, context, spare)
        return context

    @staticmethod
    def _take_back(context, spare):
        idle, *others = context.pages
        for page in others:
            page.close()
        idle.evaluate("localStorage.clear()")
        context.clear_cookies()
        context.clear_permissions()
        context.set_offline(False)
        spare.append(context)
