"""Children who share one phone."""

from playwright.sync_api import expect

from tests.web.visitor import PHONE, READY_MOVE

CURTAIN = ".curtain"


class Family:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        self.headlines = set()

    @classmethod
    def on_a_phone(cls, visit, server, **options):
        return cls(visit(server, **{"viewport": PHONE, "has_touch": True, **options}))

    def tap(self, name, *, role="button", exact=False):
        self.page.locator("main:not([inert])").wait_for()
        self.page.get_by_role(role, name=name, exact=exact).first.tap()

    def add(self, *names):
        """The first child of a device is also the one who is playing."""
        self.visitor.open("who")
        for name in names:
            field = self.page.get_by_label("Another child's name")
            field.fill(name)
            self.tap("Add", exact=True)
            expect(field).to_have_value("")
        return self

    def switch_to(self, name):
        self.visitor.open("who")
        self.tap(name, exact=True)
        self.visitor.sees(f"What shall we play, {name}?")

    def start(self, game, edition=None):
        self.visitor.open()
        self.tap(f"Together here: {game}")
        if edition:
            self.page.get_by_label("Edition").select_option(edition)
        self.tap("Start", exact=True)
        return self.visitor.match_id

    def seat(self, name):
        """The screen opens anew once she sits, and would swallow a tap meanwhile."""
        self.page.get_by_role("button", name=f"Seat {name}").wait_for()
        earlier = self.page.locator("main > div").element_handle()
        self.tap(f"Seat {name}")
        earlier.wait_for_element_state("hidden")

    def curtain_for(self, name):
        expect(self.page.locator(f"{CURTAIN} h1")).to_have_text(f"Pass it to {name}")

    def takes_it(self, name):
        self.curtain_for(name)
        self.tap(f"I'm {name}", exact=True)
        self.has_turn(name)

    def has_turn(self, name):
        self.visitor.sees(f"Your turn, {name}!", within=".headline")

    @property
    def everything(self):
        """All that the page holds, with the title, the live regions and what is typed in fields."""
        typed = "[...document.querySelectorAll('input')].map(({ value }) => value).join()"
        return self.page.evaluate(
            f"document.documentElement.outerHTML + document.documentElement.textContent + {typed}"
        )

    def move(self):
        version = self.visitor.version
        self.headlines.add(self.page.locator(".prompt h2").inner_text())
        self.visitor.place_cards()
        self.page.locator(f"{READY_MOVE}:not(form:has([required]) *)").first.tap()
        unmoved = f".table[data-version='{version}'][aria-busy=false]"
        expect(self.page.locator(unmoved)).to_have_count(0)

    def play_to_the_end(self):
        """Gives how often the curtain fell."""
        curtains = 0
        while True:
            self.page.locator(f"{CURTAIN}, {READY_MOVE}, .verdict").first.wait_for()
            if self.page.locator(".verdict").count():
                return curtains
            if self.page.locator(CURTAIN).count():
                curtains += 1
                self.page.locator(f"{CURTAIN} .huge").tap()
                self.page.locator(".table").wait_for()
            else:
                self.move()
