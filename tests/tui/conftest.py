from contextlib import asynccontextmanager

import pytest

from ceskevety_tui.tui.app import CeskeVetyApp
from ceskevety_tui.tui.options import AppOptions
from ceskevety_tui.tui.settings import SettingsFile
from tests.tui.app_driver import AppDriver


@pytest.fixture
def open_app(tmp_path, write_file, monkeypatch):
    """Return a context manager that runs the app in `tmp_path` on a file with `content`, or on the bundled sample.

    A keyword argument that is no field of `AppOptions` is stored as a setting.
    """
    monkeypatch.chdir(tmp_path)

    @asynccontextmanager
    async def open_app(content=None, size=(140, 45), name="input.txt", **options):
        input_path = None if content is None else write_file(content, name).relative_to(tmp_path)
        if settings := {field: options.pop(field) for field in list(options) if not hasattr(AppOptions, field)}:
            SettingsFile(tmp_path / "s.json").save(settings)
        app = CeskeVetyApp(input_path, AppOptions(**options), tmp_path / "s.json")
        async with app.run_test(size=size, notifications=True) as pilot:
            driver = AppDriver(pilot)
            await driver.wait_for_idle()
            yield driver

    return open_app
