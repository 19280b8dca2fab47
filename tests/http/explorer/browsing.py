"""Looking at the explorer as a person would, graph included."""

from playwright.sync_api import expect

_GRAPH = "document.querySelector('.canvas')._cyreg.cy"
expect.set_options(timeout=60_000)


class Tab:
    def __init__(self, page):
        self.page = page
        self.panel, self.reader = page.locator(".panel"), page.locator(".reader")
        self.faults, self.requests = [], []
        page.set_default_timeout(60_000)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", self._note_error)
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("console", self._note_policy_violation)

    def _note_error(self, error):
        # Firefox reports our refusal of another site's request as an error of that site's page.
        if "Cross-Origin-Resource-Policy" not in str(error):
            self.faults.append(str(error))

    def _note_policy_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def open(self, url):
        """Afresh, as Firefox's driver never sees a change of the fragment finish."""
        self.page.goto("about:blank")
        self.page.goto(url)

    def drawn(self, *expected, without=()):
        """The ids on the canvas, once it is at rest with these on it."""
        ids = f"{_GRAPH}.nodes().map((node) => node.id())"
        self.page.wait_for_selector(".graph")
        self.page.wait_for_function(
            f"""([wanted, unwanted]) => document.querySelector('.graph[aria-busy=false]')
                && wanted.every((id) => {ids}.includes(id))
                && !unwanted.some((id) => {ids}.includes(id))""",
            arg=[list(expected), list(without)],
        )
        return set(self.page.evaluate(ids))

    def edges(self):
        ends = "[edge.data('source'), edge.data('type'), edge.data('target')]"
        return set(map(tuple, self.page.evaluate(f"{_GRAPH}.edges().map((edge) => {ends})")))

    def colour_of(self, node):
        style = f"(id) => {_GRAPH}.getElementById(id).style('background-color')"
        return self.page.evaluate(style, node)

    def click_node(self, node):
        self.drawn(node)
        place = f"(id) => {_GRAPH}.resize().getElementById(id).renderedPosition()"
        self.page.locator(".canvas").click(position=self.page.evaluate(place, node))

    def search(self, query):
        self.page.get_by_role("searchbox", name="Search").fill(query)
        self.page.keyboard.press("Enter")
