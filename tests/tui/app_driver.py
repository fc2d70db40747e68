"""A test driver for the app, and test data that several modules share."""

import asyncio

TIMEOUT_SECONDS = 120
SCREEN_SIZES = [(80, 24), (140, 45)]
PAIRS = "are How you ?\tHow are you ?\nis It late .\tlate is It .\nhome went We .\tWe went home .\nup Get\tup Get\n"


class AppDriver:
    """Wraps Textual's `Pilot`. Each action waits until the app is idle."""

    def __init__(self, pilot):
        self.pilot, self.app, self.listing = pilot, pilot.app, pilot.app.browse.listing

    async def wait_until(self, condition):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while not condition():
                await asyncio.sleep(0.01)

    async def wait_for_idle(self):
        # Two iterations, because a job's callback can start another job.
        for _ in range(2):
            await self.pilot.pause()
            await self.wait_until(lambda: all(worker.is_finished for worker in self.app.workers))
        await self.pilot.pause()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.wait_for_idle()

    async def set_value(self, selector, value):
        self.app.screen.query_one(selector).value = value
        await self.wait_for_idle()

    async def export_to(self, file_name):
        await self.press("e")
        await self.set_value("Input", file_name)
        await self.press("enter")

    @property
    def screen_text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def visible_numbers(self):
        """The sentence numbers in the active view's table, in display order."""
        return [entry.number for entry in self.app.view.listing.visible_entries]
